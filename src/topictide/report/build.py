"""A whole report, from the store."""

from collections.abc import Callable
from heapq import nlargest
from operator import itemgetter

from msgspec.structs import replace

from topictide.report import measures
from topictide.report.articles import read_articles
from topictide.report.hot_list import build_hot_list, masker
from topictide.report.model import Article, Milestone, Report, SourceHealth, Watch
from topictide.report.trend import add_trend
from topictide.scope import Scope
from topictide.settings import Settings
from topictide.store.database import Row, Store

# How many of each a report lists. These keep its size the same however large a topic grows.
ARTICLES = 6
MILESTONES = 6
SOURCES = 8
MATCHES = 5
LIKED = 10
LATE = 5
# Likes that make a document much liked; a friend or two can give fewer.
MANY_LIKES = 5


def build_report(store: Store, settings: Settings, scope: Scope | None = None) -> Report:
    """Everything that a report shows. The default scope is the latest period that has documents."""
    report = build_hot_list(store, settings, scope)
    scope, hide = report.scope, masker(settings)
    topic_ids = sorted({topic.topic_id for topic in report.listed})
    chosen = measures.read_topic_articles(store, scope, topic_ids, ARTICLES)
    milestones = _milestones(store, report)
    liked = measures.read_liked(store, scope, MANY_LIKES, LIKED) if report.totals.has_likes else []
    late = measures.read_late(store, scope, LATE) if scope.span.period == "since" else []
    watches = measures.read_watches(store, scope, MATCHES)
    # Texts are the one costly column, so all the documents shown are fetched at once.
    wanted = [row["document_id"] for row in (*chosen, *milestones, *liked, *late)]
    articles = read_articles(store, wanted + [i for row in watches for i in row["document_ids"]], hide)

    add_trend(store, report)
    _add_articles(report, chosen, articles)
    _add_details(store, report, milestones, articles, hide)
    report.liked = [articles[row["document_id"]] for row in liked]
    report.late = [articles[row["document_id"]] for row in late]
    report.late_count = late[0]["late_count"] if late else 0
    report.watches = [
        Watch(
            hide(row["name"]),
            row["match_count"],
            row["total_count"],
            [articles[i] for i in row["document_ids"]],
        )
        for row in watches
    ]
    report.sources = [SourceHealth(**row) for row in measures.read_source_health(store)]
    return report


def _milestones(store: Store, report: Report) -> list[Row]:
    """Of each topic's timeline up to the report's last day: the first day, the last, and the busiest."""
    last = report.scope.span.last_day
    timelines: dict[int, list[Row]] = {}
    for row in measures.read_timelines(store, [topic.topic_id for topic in report.hot]):
        if last is None or row["day"] <= last:
            timelines.setdefault(row["topic_id"], []).append(row)
    kept: list[Row] = []
    for first, *later in timelines.values():
        busiest = nlargest(MILESTONES - 2, later[:-1], key=itemgetter("document_count"))
        kept += sorted([first, *busiest, *later[-1:]], key=itemgetter("day"))
    return kept


def _add_articles(report: Report, chosen: list[Row], articles: dict[int, Article]) -> None:
    by_topic: dict[int, list[Article]] = {}
    for row in chosen:
        article = replace(articles[row["document_id"]], reprint_count=row["reprint_count"])
        by_topic.setdefault(row["topic_id"], []).append(article)
    for topic in report.listed:
        topic.articles = by_topic.get(topic.topic_id, [])


def _add_details(
    store: Store,
    report: Report,
    milestones: list[Row],
    articles: dict[int, Article],
    hide: Callable[[str], str],
) -> None:
    hot = {topic.topic_id: topic for topic in report.hot}
    for row in milestones:
        if article := articles.get(row["document_id"]):
            hot[row["topic_id"]].timeline.append(Milestone(row["day"], row["document_count"], article))
    for row in measures.read_threads(store, list(hot)):
        hot[row["topic_id"]].threads.append((hide(row["title"]), row["document_count"]))
    for row in measures.read_topic_sources(store, report.scope, list(hot), SOURCES):
        hot[row["topic_id"]].sources.append((hide(row["source"]), row["document_count"]))
