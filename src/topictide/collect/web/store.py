"""The crawler's tables: the frontier, the sources' health and the hosts' pauses."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, fields
from typing import TYPE_CHECKING

import pyarrow as pa

from topictide.collect.web.records import UrlRecord
from topictide.collect.web.scheduling import ShapeStats
from topictide.store.database import Row, Store, query

# The indexes among which a run chooses those to read again.
MOST_INDEXES = 2000

if TYPE_CHECKING:
    from topictide.collect.web.health import Health


def read_pending(store: Store, location: str, most: int) -> list[UrlRecord]:
    return [UrlRecord(**row) for row in store.rows(query("crawl/pending"), location=location, most=most)]


def read_indexes(store: Store, location: str) -> list[UrlRecord]:
    return [
        UrlRecord(**row) for row in store.rows(query("crawl/indexes"), location=location, most=MOST_INDEXES)
    ]


def read_records(store: Store, location: str, urls: Collection[str]) -> list[UrlRecord]:
    if not urls:
        return []
    rows = store.rows(
        "select * exclude (location) from internal.frontier "
        "semi join wanted using (url) where location = $location",
        wanted=pa.table({"url": list(urls)}),
        location=location,
    )
    return [UrlRecord(**row) for row in rows]


def read_shapes(store: Store, location: str) -> ShapeStats:
    rows = store.rows(query("crawl/shapes"), location=location)
    return ShapeStats(
        Counter({row["shape"]: row["tried"] for row in rows}),
        {row["shape"] for row in rows if row["is_article"]},
        {row["shape"] for row in rows if row["is_parent"]},
    )


def write_records(store: Store, records: Iterable[tuple[str, UrlRecord]]) -> None:
    """Store records, each given with its source's location, in place of any before."""
    pairs = list(records)
    if not pairs:
        return
    columns = {
        field.name: [getattr(record, field.name) for _, record in pairs] for field in fields(UrlRecord)
    }
    batch = pa.table(columns | {"location": [location for location, _ in pairs]})
    store.execute(
        "delete from internal.frontier using batch "
        "where frontier.location = batch.location and frontier.url = batch.url",
        batch=batch,
    )
    store.execute("insert into internal.frontier by name from batch", batch=batch)


def reopen_records(store: Store, location: str, *, articles_too: bool) -> None:
    store.execute(query("crawl/reopen"), location=location, articles_too=articles_too)


def read_pauses(store: Store) -> dict[str, float]:
    return {row["host"]: row["ready"] for row in store.rows("select host, ready from internal.host_pauses")}


def write_pauses(store: Store, pauses: dict[str, float]) -> None:
    store.execute("delete from internal.host_pauses")
    store.execute(
        "insert into internal.host_pauses select unnest($hosts::text[]), unnest($ready::double[])",
        hosts=list(pauses),
        ready=list(pauses.values()),
    )


def list_sources(store: Store) -> list[Row]:
    return store.rows("from sources order by state = 'ok', source, location")


def read_health(store: Store) -> dict[str, Row]:
    return {row["location"]: row for row in store.rows("from internal.sources")}


def write_health(store: Store, sources: Sequence["Health"]) -> None:
    import pyarrow as pa  # LinkSnapshot the sources does without it.

    batch = pa.Table.from_pylist([asdict(health) for health in sources])
    store.execute("delete from internal.sources where location in (select location from batch)", batch=batch)
    store.execute("insert into internal.sources by name from batch", batch=batch)


def delete_sites(store: Store, locations: Sequence[str]) -> None:
    """Their health and frontier. Their documents stay."""
    for table in ("sources", "frontier"):
        store.execute(f"delete from internal.{table} where list_contains($gone, location)", gone=locations)


def rename_source(store: Store, old: str, new: str) -> None:
    for table in ("sources", "frontier"):
        store.execute(f"update internal.{table} set location = $new where location = $old", old=old, new=new)
