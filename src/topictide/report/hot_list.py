"""The ranked lists of a report, with no more than `topics` needs."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime

from topictide.errors import InputError
from topictide.report import measures
from topictide.report.masking import masker
from topictide.report.model import Report, Topic, Totals
from topictide.report.news import add_news
from topictide.scope import Scope, Span
from topictide.settings import Settings
from topictide.store.database import Store
from topictide.store.runs import last_run_id

# With no period named, the shortest that holds this many documents is used. Fewer rank by chance.
ENOUGH_DOCUMENTS = 20
# The length of the new, rising, fading and set-apart lists.
SIDE_COUNT = 5
# Ranks searched for each place in the hot list, as related topics fold into one place.
FOLDING_DEPTH = 4
# The similarity from which related topics are one larger story. Lower folds topics that only share a field.
SAME_STORY = 0.25


def report_language(store: Store, settings: Settings) -> str:
    if settings.report.language != "auto":
        return settings.report.language
    return "zh" if measures.read_main_language(store) in ("zh", "bo") else "en"


def latest_span(
    store: Store, settings: Settings, period: str | None = None, filters: Scope | None = None
) -> Span:
    """The latest period that has documents which pass the filters; `all` when nothing is dated."""
    period = period or settings.report.period
    latest = measures.read_latest(store, filters or Scope())
    if period == "auto":
        filled = (name for name in ("day", "week") if latest[name] >= ENOUGH_DOCUMENTS)
        period = next(filled, "month") if 2 * latest["dated_count"] >= latest["document_count"] else "all"
    if period == "all" or latest["last_day"] is None:
        return Span()
    return Span.around(period, latest["last_day"], settings.zone)


def build_hot_list(store: Store, settings: Settings, scope: Scope | None = None) -> Report:
    """A report with its lists and nothing else. The default scope is the latest period."""
    scope = scope or Scope(latest_span(store, settings))
    top = settings.report.top
    totals = Totals(**measures.read_totals(store, scope))
    _check_ranking(scope, totals)
    lists: dict[str, list[Topic]] = defaultdict(list)
    for row in measures.read_lists(store, scope, top * FOLDING_DEPTH, SIDE_COUNT * FOLDING_DEPTH):
        name, place = row.pop("list"), row.pop("place")
        lists[name].append(Topic(rank=place if name == "hot" else None, **row))
    links = _same_story(store, [topic.topic_id for topics in lists.values() for topic in topics])
    new, rising, fading = (
        [topic for topic in _fold(lists[name], links, SIDE_COUNT) if topic.folded_under is None]
        for name in ("new", "rising", "fading")
    )
    report = Report(
        title=settings.report.title,
        language=report_language(store, settings),
        timezone=settings.timezone,
        scope=scope,
        run_id=last_run_id(store),
        written_at=datetime.now(settings.zone),
        totals=totals,
        top=top,
        hot=_fold(lists["hot"], links, top),
        new=new,
        rising=rising,
        fading=fading,
        apart=lists["apart"][:SIDE_COUNT],
    )
    _describe(store, report.listed, masker(settings))
    add_news(store, scope, [*report.hot, *rising], masker(settings))
    return report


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


def _describe(store: Store, topics: list[Topic], hide: Callable[[str], str]) -> None:
    rows = {row["topic_id"]: row for row in measures.read_descriptions(store, [t.topic_id for t in topics])}
    for topic in topics:
        row = rows[topic.topic_id]
        topic.title = hide(row["title"] or f"#{topic.topic_id}")
        topic.summary = hide(row["summary"] or "")
        for name in ("keywords", "places", "organisations"):
            setattr(topic, name, [hide(word) for word in row[name] or ()])
