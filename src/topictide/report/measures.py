"""Reading the measures, and what a report shows beside them, for any scope."""

from collections.abc import Sequence
from datetime import date, timedelta

from topictide.scope import Scope
from topictide.store.database import Row, Store, query

RECENT_DAYS = 90
# The burst score from which a topic is rising. Chance alone gives it to about one steady topic in forty.
RISING_BURST = 2.0


def read_in_scope(store: Store, name: str, scope: Scope, **parameters: object) -> list[Row]:
    """Run a stored query that takes a scope's period and filters."""
    return store.rows(
        query(name),
        since=scope.span.start,
        until=scope.span.end,
        sources=list(scope.sources) or None,
        kept=[{"key": key, "value": value} for key, value in scope.kept.items()] or None,
        **parameters,
    )


def _read(store: Store, name: str, scope: Scope, **parameters: object) -> list[Row]:
    return read_in_scope(store, f"report/{name}", scope, **parameters)


def read_latest(store: Store, scope: Scope) -> Row:
    return _read(store, "latest", scope)[0]


def read_extent(store: Store) -> tuple[date | None, date | None]:
    """The first and last days that have documents."""
    return store.value("select (min(counted_on), max(counted_on)) from internal.documents")


def read_totals(store: Store, scope: Scope) -> Row:
    return _read(store, "totals", scope)[0]


def read_lists(store: Store, scope: Scope, hot_count: int, side_count: int) -> list[Row]:
    """The hot, new, rising, fading and set-apart topics, each with all its measures."""
    span, previous = scope.span, scope.span.before()
    return _read(
        store,
        "lists",
        scope,
        previous_since=previous.start,
        previous_until=previous.end,
        past_since=span.before(store.value("select internal.past_periods()")).start,
        recent_since=span.end and span.end - timedelta(RECENT_DAYS),
        rank_by=scope.rank_by,
        rising_burst=RISING_BURST,
        hot_count=hot_count,
        side_count=side_count,
    )


def read_descriptions(store: Store, topic_ids: Sequence[int]) -> list[Row]:
    return store.rows(query("report/descriptions"), topic_ids=topic_ids)


def read_related(store: Store, topic_ids: Sequence[int]) -> list[Row]:
    return _of_topics(store, "related_topics", "related_topic_id", topic_ids)


def read_threads(store: Store, topic_ids: Sequence[int]) -> list[Row]:
    return _of_topics(store, "topic_threads", "rank", topic_ids)


def read_timelines(store: Store, topic_ids: Sequence[int]) -> list[Row]:
    return _of_topics(store, "topic_timeline", "day", topic_ids)


def _of_topics(store: Store, view: str, order: str, topic_ids: Sequence[int]) -> list[Row]:
    return store.rows(
        f"from {view} where topic_id in (select unnest($ids::bigint[])) order by {order}", ids=topic_ids
    )


def read_trend(store: Store, scope: Scope, unit: str, topic_ids: Sequence[int]) -> list[Row]:
    return _read(store, "trend", scope, unit=unit, topic_ids=topic_ids)


def read_topic_sources(store: Store, scope: Scope, topic_ids: Sequence[int], count: int) -> list[Row]:
    return _read(store, "topic_sources", scope, topic_ids=topic_ids, count=count)


def read_topic_articles(store: Store, scope: Scope, topic_ids: Sequence[int], count: int) -> list[Row]:
    return _read(store, "topic_articles", scope, topic_ids=topic_ids, count=count)


def read_period_texts(store: Store, scope: Scope, topic_ids: Sequence[int], **limits: int) -> list[Row]:
    return _read(store, "period_texts", scope, topic_ids=topic_ids, **limits)


def read_topic_documents(store: Store, scope: Scope, topic_ids: Sequence[int], count: int) -> list[Row]:
    return _read(store, "topic_documents", scope, topic_ids=topic_ids, count=count)


def read_liked(store: Store, scope: Scope, least: int, count: int) -> list[Row]:
    return _read(store, "liked", scope, least=least, count=count)


def read_late(store: Store, scope: Scope, count: int) -> list[Row]:
    return _read(store, "late", scope, count=count)


def read_watches(store: Store, scope: Scope, count: int) -> list[Row]:
    return _read(store, "watches", scope, count=count)


def read_documents(store: Store, document_ids: Sequence[int], length: int) -> list[Row]:
    """These documents, in no order, with the first `length` characters of each text."""
    return store.rows(query("report/documents"), document_ids=document_ids, length=length)


def read_source_health(store: Store) -> list[Row]:
    return store.rows(
        """
        select source, state, detail, last_crawled_at, last_article_at, last_failed_at
        from sources
        order by state = 'ok', source
        """
    )


def read_source_names(store: Store) -> list[str]:
    return (
        store.value("select list(distinct source) filter (source is not null) from internal.documents") or []
    )


def read_kept_names(store: Store) -> list[str]:
    return (
        store.value(
            "select list(distinct name) from internal.documents, unnest(map_keys(kept)) as keys(name)"
        )
        or []
    )


def read_main_language(store: Store) -> str | None:
    return store.value(
        "select language from internal.tokens group by language order by count(*) desc, language limit 1"
    )
