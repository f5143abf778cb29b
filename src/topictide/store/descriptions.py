"""Samples of the topics that changed, and their descriptions."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from topictide.describe.batch import Sample
from topictide.describe.members import Member
from topictide.describe.sentences import OPENING
from topictide.describe.topic import Description
from topictide.store.database import Store, query

# Documents that stand for a topic, evenly spaced through it. Thread counts are estimates past this many.
SAMPLE_SIZE = 200
# Sampled documents in memory at once. Each batch reads the store's text and tokens once.
BATCH_SIZE = 40_000
# Once retention has dropped some of a topic's texts, its description stands until it has this many again.
LEAST_TEXTS = 5

_TEXTS = pa.list_(pa.string())
_DESCRIPTION = {
    "title": pa.string(),
    "summary": pa.string(),
    "keywords": _TEXTS,
    "people": _TEXTS,
    "places": _TEXTS,
    "organisations": _TEXTS,
    "is_routine": pa.bool_(),
}


def read_samples(store: Store, after: int) -> Iterator[tuple[pa.Table, Sample]]:
    """Batches of the topics changed since a write: their id, size, first_on and last_on, and their documents."""
    chosen = store.arrow(query("describe/sample"), after=after, most=SAMPLE_SIZE, least=LEAST_TEXTS)
    topic_ids = chosen["topic_id"].to_numpy()
    start = 0
    while start < len(chosen):
        end = int(np.searchsorted(topic_ids, topic_ids[: start + BATCH_SIZE][-1], side="right"))
        batch = chosen[start:end]
        firsts = np.flatnonzero(np.diff(topic_ids[start:end], prepend=-1))
        topics = batch.select(["topic_id", "size", "first_on", "last_on"]).take(firsts)
        yield topics, Sample(_members(store, batch), np.append(firsts, len(batch)), topics["size"].to_numpy())
        start = end


def _members(store: Store, batch: pa.Table) -> list[Member]:
    found = store.arrow(query("describe/openings"), wanted=batch.select(["document_id"]), length=OPENING)
    ids, titles, texts = (column.to_pylist() for column in found.columns)
    rows = {document_id: row for row, document_id in enumerate(ids)}
    columns = (batch[name].to_pylist() for name in ("document_id", "counted_on", "day_count", "copies"))
    return [
        Member(document_id, titles[rows[document_id]], texts[rows[document_id]], *rest)
        for document_id, *rest in zip(*columns, strict=True)
    ]


def read_words(store: Store, term_ids: NDArray[np.integer]) -> dict[int, tuple[str, str, int]]:
    found = store.arrow(
        "select term_id, term, word, kind from internal.terms semi join wanted using (term_id)",
        wanted=pa.table({"term_id": term_ids}),
    )
    ids, *columns = (column.to_pylist() for column in found.columns)
    return dict(zip(ids, zip(*columns, strict=True), strict=True))


def write_descriptions(store: Store, topics: pa.Table, descriptions: list[Description]) -> None:
    described = pa.table(
        {"topic_id": topics["topic_id"]}
        | {
            name: pa.array([getattr(each, name) for each in descriptions], kind)
            for name, kind in _DESCRIPTION.items()
        }
    )
    for table in ("descriptions", "threads"):
        store.execute(
            f"delete from internal.{table} where topic_id in (select topic_id from batch)", batch=topics
        )
    store.execute(query("describe/clear_timelines"), batch=topics)
    store.execute(
        "insert into internal.descriptions by name"
        " select * replace (nullif(title, '') as title, nullif(summary, '') as summary) from described",
        described=described,
    )
    owned = list(zip(topics["topic_id"].to_pylist(), descriptions, strict=True))
    threads = [(key, rank, *thread) for key, each in owned for rank, thread in enumerate(each.threads, 1)]
    if threads:
        store.execute("insert into internal.threads from batch", batch=_table(threads))
    days = [(key, *day) for key, each in owned for day in each.timeline]
    if days:
        store.execute(
            "insert into internal.timelines from batch anti join internal.timelines on topic_id = f0 and day = f1",
            batch=_table(days),
        )


def _table(rows: list[tuple]) -> pa.Table:
    return pa.table({f"f{at}": column for at, column in enumerate(zip(*rows, strict=True))})


def drop_departed(store: Store, after: int) -> None:
    """Drop what rests on documents that have left their topic. An emptied topic keeps its description."""
    store.execute(query("describe/departed_days"), after=after)
    emptied = store.arrow(
        "select topic_id from internal.topics anti join internal.memberships using (topic_id)"
        " where changed_write > $after",
        after=after,
    )
    for table in ("threads", "centroids") if len(emptied) else ():
        store.execute(f"delete from internal.{table} where topic_id in (from emptied)", emptied=emptied)
