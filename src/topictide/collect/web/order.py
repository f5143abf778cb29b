"""What to fetch first, so that an archive does not starve today's news, nor the news the lists."""

from collections.abc import Iterable, Iterator
from itertools import islice

from topictide.collect.web.entries import ARTICLE_ROLES, DAY, Entry
from topictide.collect.web.traps import Shapes

# When both are waiting, one request in this many goes to an index.
INDEX_EVERY = 4
# Indexes read again in one run. On a site with more, they take turns.
MOST_REVISITS = 100
# An index that has long given nothing comes round this many times more slowly, at most.
MOST_IDLE = 10


def is_urgent(entry: Entry) -> bool:
    """The source and its own feeds come before all else: they date and title what the rest link to."""
    return entry.depth == 0 and entry.role in ("source", "feed", "sitemap")


def revisits(indexes: Iterable[Entry], now: float) -> list[Entry]:
    return sorted(indexes, key=lambda entry: _index_rank(entry, now))[:MOST_REVISITS]


def in_order(entries: Iterable[Entry], shapes: Shapes, now: float) -> Iterator[Entry]:
    dated: list[Entry] = []
    indexes: list[Entry] = []
    for entry in entries:
        (dated if _goes_by_date(entry, shapes) else indexes).append(entry)
    newest = iter(sorted(dated, key=lambda entry: entry.failures * DAY - entry.freshness))
    for index in sorted(indexes, key=lambda entry: _index_rank(entry, now)):
        yield from islice(newest, INDEX_EVERY - 1)
        yield index
    yield from newest


def _goes_by_date(entry: Entry, shapes: Shapes) -> bool:
    """An unread sitemap or later page of a list is opened when the backlog has got down to its date."""
    if entry.visited is None and (entry.role in ("next", "sitemap") or entry.shape in shapes.articles):
        return True
    return entry.role in ARTICLE_ROLES


def _index_rank(entry: Entry, now: float) -> tuple[bool, float]:
    neglect = DAY if entry.visited is None else now - entry.visited
    idleness = 1 + min(entry.idle_visits + entry.failures, MOST_IDLE)
    return not is_urgent(entry), -neglect / idleness / 4**entry.depth
