"""What to fetch, in which order, and when to fetch it again.

The newest articles come first, so that an archive does not starve the news. Crawler traps, such as an
endless calendar, are found by the shape of their URLs. Changes are noticed from what lists say.
"""

import struct
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from topictide.collect.web.records import ARTICLE_ROLES, DAY, HOUR, Link, UrlRecord

# Pages of one shape that are fetched on trust. More finds rarer articles, and wastes more on a trap.
TRIALS = 30
# After those, this many a run, in case the shape has come to life.
PROBES = 2

# When both are waiting, one request in this many goes to an index.
INDEX_EVERY = 4
# Indexes read again in one run. On a site with more, they take turns.
MOST_REVISITS = 100
# An index that has long given nothing comes round this many times more slowly, at most.
MOST_IDLE = 10

# A list that is wrong this many times in a row about an article's changing is no longer believed.
MOST_FALSE_ALARMS = 3
# Articles are also edited with no sign in any list, mostly in their first hours. Each is fetched again,
# conditionally, after each of these waits: so first in the next run. More checks cost the site more.
CHECK_WAITS = [0.0, HOUR, 6 * HOUR, DAY]
# That is done for a source's news, and for this many of its newest articles whatever their age.
ALWAYS_CHECKED = 20
MOST_CHECKS = 100  # In one run.
PAIR = struct.Struct("<II")


@dataclass
class ShapeStats:
    """How many pages of each URL shape were fetched, and which shapes gave articles, over all runs."""

    tried: Counter[str] = field(default_factory=Counter)
    articles: set[str] = field(default_factory=set)  # Have been articles.
    parents: set[str] = field(default_factory=set)  # Have led straight to articles.
    probes: Counter[str] = field(default_factory=Counter)

    def credit(self, article: UrlRecord) -> None:
        self.articles.add(article.shape)
        self.parents.add(article.parent_shape or article.shape)

    def spend(self, record: UrlRecord) -> None:
        if self.tried[record.shape] >= TRIALS:
            self.probes[record.shape] += 1
        elif record.visited is None:
            self.tried[record.shape] += 1

    def copy(self) -> "ShapeStats":
        return ShapeStats(self.tried.copy(), self.articles, self.parents, self.probes.copy())

    def allows(self, record: UrlRecord) -> bool:
        shape = record.shape
        if record.role in ("source", "listed") or shape in self.articles or shape in self.parents:
            return True
        return self.tried[shape] < TRIALS or self.probes[shape] < PROBES


def is_urgent(record: UrlRecord) -> bool:
    """Whether it is the source or one of its feeds. They go first, as they give titles and dates."""
    return record.depth == 0 and record.role in ("source", "feed", "sitemap")


def revisits(indexes: Iterable[UrlRecord], now: float) -> list[UrlRecord]:
    return sorted(indexes, key=lambda record: _index_rank(record, now))[:MOST_REVISITS]


def in_order(records: Collection[UrlRecord], shapes: ShapeStats, now: float) -> Iterator[UrlRecord]:
    dated: list[UrlRecord] = []
    indexes: list[UrlRecord] = []
    # Checks for edits wait until nothing else does.
    for record in [record for record in records if not record.is_stored] or records:
        (dated if _goes_by_date(record, shapes) else indexes).append(record)
    newest = iter(sorted(dated, key=lambda record: record.failures * DAY - record.freshness))
    for index in sorted(indexes, key=lambda record: _index_rank(record, now)):
        yield from islice(newest, INDEX_EVERY - 1)
        yield index
    yield from newest


def _goes_by_date(record: UrlRecord, shapes: ShapeStats) -> bool:
    """Whether it is ordered by date, as articles, unread sitemaps and later pages of lists are."""
    if record.visited is None and (record.role in ("next", "sitemap") or record.shape in shapes.articles):
        return True
    return record.role in ARTICLE_ROLES


def _index_rank(record: UrlRecord, now: float) -> tuple[bool, float]:
    neglect = DAY if record.visited is None else now - record.visited
    idleness = 1 + min(record.idle_visits + record.failures, MOST_IDLE)
    return not is_urgent(record), -neglect / idleness / 4**record.depth


class LinkSnapshot:
    """Fingerprints of the links on an index, and of what it said about each."""

    def __init__(self, packed: bytes) -> None:
        self._stamps = dict(PAIR.iter_unpack(packed))

    @staticmethod
    def pack(links: Iterable[Link]) -> bytes:
        return b"".join(PAIR.pack(_fingerprint(link.url), _fingerprint(link.stamp)) for link in links)

    def has(self, link: Link) -> bool:
        return _fingerprint(link.url) in self._stamps

    def differs_on(self, link: Link) -> bool:
        return self._stamps.get(_fingerprint(link.url)) not in (None, _fingerprint(link.stamp))


def is_announced(article: UrlRecord, link: Link, before: LinkSnapshot) -> bool:
    return before.differs_on(link) and article.idle_visits < MOST_FALSE_ALARMS


def _fingerprint(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
