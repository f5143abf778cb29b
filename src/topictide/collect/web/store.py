"""The frontier: every address that a source has led to, and what came of it."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import fields

import pyarrow as pa

from topictide.collect.web.entries import Entry
from topictide.collect.web.traps import Shapes
from topictide.store.database import Store, query

# The indexes among which a run chooses those to read again.
MOST_INDEXES = 2000


def read_pending(store: Store, location: str, most: int) -> list[Entry]:
    return [Entry(**row) for row in store.rows(query("crawl/pending"), location=location, most=most)]


def read_indexes(store: Store, location: str) -> list[Entry]:
    return [Entry(**row) for row in store.rows(query("crawl/indexes"), location=location, most=MOST_INDEXES)]


def read_entries(store: Store, location: str, urls: Collection[str]) -> list[Entry]:
    if not urls:
        return []
    rows = store.rows(
        "select * exclude (location) from internal.frontier "
        "semi join wanted using (url) where location = $location",
        wanted=pa.table({"url": list(urls)}),
        location=location,
    )
    return [Entry(**row) for row in rows]


def read_shapes(store: Store, location: str) -> Shapes:
    rows = store.rows(query("crawl/shapes"), location=location)
    return Shapes(
        Counter({row["shape"]: row["tried"] for row in rows}),
        {row["shape"] for row in rows if row["is_article"]},
        {row["shape"] for row in rows if row["is_parent"]},
    )


def write_entries(store: Store, entries: Iterable[tuple[str, Entry]]) -> None:
    """Store entries, each given with its source's location, in place of any before."""
    pairs = list(entries)
    if not pairs:
        return
    columns = {field.name: [getattr(entry, field.name) for _, entry in pairs] for field in fields(Entry)}
    batch = pa.table(columns | {"location": [location for location, _ in pairs]})
    store.execute(
        "delete from internal.frontier using batch "
        "where frontier.location = batch.location and frontier.url = batch.url",
        batch=batch,
    )
    store.execute("insert into internal.frontier by name from batch", batch=batch)


def reopen_entries(store: Store, location: str, *, articles_too: bool) -> None:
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
