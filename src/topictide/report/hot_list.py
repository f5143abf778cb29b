"""The ranked lists of a report, each topic described by its documents in the period."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from topictide.describe.groups import describe_groups
from topictide.errors import InputError
from topictide.report import measures
from topictide.report.choice import latest_span
from topictide.report.masking import masker
from topictide.report.model import Report, Share, Topic, Totals
from topictide.report.trend import add_trend
from topictide.scope import Scope
from topictide.settings import Settings
from topictide.store.database import Row, Store
from topictide.store.runs import last_run_id

# The length of the new, rising, fading and set-apart lists.
SIDE_COUNT = 5
# Ranks searched for each place in a list, as related topics fold into one place.
FOLDING_DEPTH = 2
# The similarity from which related topics are one larger story. Lower folds topics that only share a field.
SAME_STORY = 0.25
# The documents of a topic from which a brief chooses those that it lists.
TYPICAL_COUNT = 12
# Languages are compared only if this share of the documents is not in the main one. Fewer are strays.
LEAST_FOREIGN_SHARE = 0.01


def report_language(store: Store, settings: Settings) -> str:
    if settings.report.language != "auto":
        return settings.report.language
    return "zh" if measures.read_main_language(store) in ("zh", "bo") else "en"


def read_edition(store: Store, settings: Settings, scope: Scope) -> dict[str, Any]:
    """The fields that every kind of report has."""
    return {
        "language": report_language(store, settings),
        "timezone": settings.timezone,
        "scope": scope,
        "run_id": last_run_id(store),
        "written_at": datetime.now(settings.zone),
        "totals": measures.read_totals(store, scope),
        "context": measures.read_context(store, scope),
    }


def build_hot_list(store: Store, settings: Settings, scope: Scope | None = None) -> Report:
    """A report with its lists and its chart, and nothing else. The default scope is the latest period."""
    scope = scope or Scope(latest_span(store, settings))
    top, edition = settings.report.top, read_edition(store, settings, scope)
    _check_ranking(scope, edition["totals"])
    lists = _read_lists(store, scope, top * FOLDING_DEPTH, SIDE_COUNT * FOLDING_DEPTH)
    links = _same_story(store, [topic.topic_id for topics in lists.values() for topic in topics])
    new, rising, fading = (
        [topic for topic in _fold(lists[name], links, SIDE_COUNT) if topic.folded_under is None]
        for name in ("new", "rising", "fading")
    )
    report = Report(
        **edition,
        new=new,
        rising=rising,
        fading=fading,
        title=settings.report.title,
        top=top,
        hot=_fold(lists["hot"], links, top),
        apart=lists["apart"][:SIDE_COUNT],
    )
    languages = shares(measures.read_groups(store, scope, "language"))
    if (
        sum(share.document_count for share in languages[1:])
        > LEAST_FOREIGN_SHARE * report.totals.document_count
    ):
        report.languages = languages
        _add_languages(store, scope, report.listed)
    _describe(store, report, masker(settings))
    add_trend(store, report)
    return report


def _read_lists(store: Store, scope: Scope, hot_count: int, side_count: int) -> dict[str, list[Topic]]:
    """The lists hot, new, rising, fading and apart, with their measures but no words yet."""
    lists = defaultdict(list)
    for row in measures.read_lists(store, scope, hot_count, side_count):
        name, place = row.pop("list"), row.pop("place")
        rank = row["heat_rank"] if scope.rank_by == "heat" else place
        lists[name].append(Topic(rank=rank if name == "hot" else None, **row))
    return lists


def by_period(scope: Scope, topics: Sequence[Topic]) -> list[tuple[Scope, list[Topic]]]:
    """The topics by their documents' period: those that faded away have them in the period before."""
    present, gone = [topic for topic in topics if topic.attention], [t for t in topics if not t.attention]
    return [pair for pair in ((scope, present), (scope.during(scope.span.before()), gone)) if pair[1]]


def _describe(store: Store, report: Report, hide: Callable[[str], str]) -> None:
    """Give each topic its title, summary, keywords and names, from its documents in the period."""
    members = {("before", key): ids for key, ids in _members_before_fading(store, report).items()}
    for scope, topics in by_period(report.scope, report.listed):
        own = measures.read_members(store, scope, [topic.topic_id for topic in topics])
        members |= {("listed", key): ids for key, ids in own.items()}
    described = describe_groups(store, members, report.language)
    given = measures.read_given_titles(store)
    for topic in report.listed:
        if words := described.get(("listed", topic.topic_id)):
            topic.title, topic.summary, topic.subject = map(hide, (words.title, words.summary, words.subject))
            topic.typical_ids = words.typical_ids[:TYPICAL_COUNT]
            for name in ("keywords", "places", "organisations"):
                setattr(topic, name, [hide(word) for word in getattr(words, name)])
        if earlier := described.get(("before", topic.topic_id)):
            topic.title = hide(earlier.title)
        if topic.topic_id in given:
            topic.title, topic.headline = hide(given[topic.topic_id]), topic.title
        topic.title = topic.title or hide(measures.read_stored_title(store, topic.topic_id))


def _members_before_fading(store: Store, report: Report) -> dict[int, list[int]]:
    """A topic that has faded off the hot list is titled by the last period. What is left is often a stray."""
    topic_ids = {topic.topic_id for topic in report.fading if topic.attention}
    if not (topic_ids := topic_ids - {topic.topic_id for topic in report.hot}):
        return {}
    return measures.read_members(store, report.scope.during(report.scope.span.before()), sorted(topic_ids))


def shares(groups: Sequence[Row]) -> list[Share]:
    return [Share(row["name"], len(row["document_ids"]), row["first_at"]) for row in groups]


def _add_languages(store: Store, scope: Scope, topics: Sequence[Topic]) -> None:
    """The counts are the period's; which language was first is a matter of the whole story so far."""
    topic_ids = [topic.topic_id for topic in topics]
    present = measures.read_topic_groups(store, scope, "language", topic_ids)
    so_far = measures.read_topic_groups(store, scope.so_far(), "language", topic_ids)
    for topic in topics:
        counts = {row["name"]: len(row["document_ids"]) for row in present[topic.topic_id]}
        found = (
            Share(row["name"], counts.get(row["name"], 0), row["first_at"]) for row in so_far[topic.topic_id]
        )
        topic.languages = sorted(found, key=lambda share: -share.document_count)


def _check_ranking(scope: Scope, totals: Totals) -> None:
    if scope.rank_by == "burst" and scope.span.period == "all":
        raise InputError("the period `all` has no past to burst against; choose a day, week, month or range")
    present = {
        "likes": totals.has_likes,
        "dislikes": totals.has_dislikes,
        "senders": totals.sender_count,
        "sources": totals.source_count,
    }
    if totals.document_count and not present.get(scope.rank_by, True):
        raise InputError(f"these documents have no {scope.rank_by}; rank by another measure")


def _same_story(store: Store, topic_ids: list[int]) -> dict[int, list[int]]:
    """The topics that each is one story with, the most similar first."""
    links = defaultdict(list)
    for row in sorted(measures.read_related(store, topic_ids), key=lambda row: -row["similarity"]):
        if row["similarity"] >= SAME_STORY:
            links[row["topic_id"]].append(row["related_topic_id"])
    return links


def _fold(ranked: list[Topic], links: dict[int, list[int]], top: int) -> list[Topic]:
    """Put each topic under the leader above it that it is most related to, until there are `top` leaders.

    Only a direct link folds a topic: chains of links would wander from one story to another.
    """
    leaders: list[int] = []
    for place, topic in enumerate(ranked):
        if len(leaders) == top:
            return ranked[:place]
        topic.folded_under = next((other for other in links[topic.topic_id] if other in leaders), None)
        if topic.folded_under is None:
            leaders.append(topic.topic_id)
    return ranked
