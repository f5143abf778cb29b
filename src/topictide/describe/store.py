"""Samples of the topics that changed, and their descriptions."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from topictide.describe.dossier import Sample
from topictide.describe.sentences import OPENING
from topictide.describe.topic import Description
from topictide.store.database import Store, query
from topictide.text.store import read_tokens
from topictide.text.tokens import Tokens

# Documents that stand for a topic, evenly spaced through it. Thread counts are estimates past this many.
SAMPLE_SIZE = 200
# Documents in memory at once, which cost one pass over the store; and documents in one piece of work.
READ_AT_ONCE, DESCRIBED_AT_ONCE = 40_000, 4500
# Once retention has dropped some of a topic's texts, its description stands until it has this many again.
LEAST_TEXTS = 5

_TEXTS = pa.list_(pa.string())
# The first fields of a description, in its order.
_DESCRIPTION = {
    "title": pa.string(),
    "summary": pa.string(),
    "keywords": _TEXTS,
    "people": _TEXTS,
    "places": _TEXTS,
    "organisations": _TEXTS,
    "is_routine": pa.bool_(),
}


def choose_documents(store: Store, after: int) -> pa.Table:
    """The documents that stand for the topics changed since a write, topic by topic and in time order.

    Topics of one document come first, so that most batches hold nothing else.
    """
    return store.arrow(query("describe/sample"), after=after, most=SAMPLE_SIZE, least=LEAST_TEXTS)


def read_samples(store: Store, chosen: pa.Table) -> Iterator[tuple[pa.Table, Sample, Tokens]]:
    """A few topics at a time: their id, size, first_on, last_on and days; their documents; the tokens."""
    for _, read in _whole_topics(chosen, READ_AT_ONCE):
        tokens = read_tokens(store, read["document_id"].to_numpy())
        texts = store.arrow(query("describe/openings"), wanted=read.select(["document_id"]), length=OPENING)
        rows = pc.index_in(read["document_id"], texts["document_id"].combine_chunks())
        texts = texts.combine_chunks()
        for start, part in _whole_topics(read, DESCRIBED_AT_ONCE):
            starts = _topic_starts(part)
            days = pa.ListArray.from_arrays(starts, part["counted_on"].combine_chunks())
            topics = part.select(["topic_id", "size", "first_on", "last_on"]).take(starts[:-1])
            sample = Sample(
                topics["topic_id"].to_pylist(),
                starts.tolist(),
                topics["size"].to_pylist(),
                *_lists(texts.take(rows[start : start + len(part)])),
                *_lists(part.select(["counted_on", "day_count", "copies"])),
            )
            yield topics.append_column("days", days), sample, tokens.take(np.arange(start, start + len(part)))


def _topic_starts(documents: pa.Table) -> NDArray[np.int32]:
    """The first row of each topic, and then the number of rows."""
    return np.flatnonzero(np.diff(documents["topic_id"].to_numpy(), prepend=-1, append=-1)).astype(np.int32)


def _whole_topics(documents: pa.Table, count: int) -> Iterator[tuple[int, pa.Table]]:
    """Slices of about `count` rows that divide no topic, each with where it starts."""
    starts, start = _topic_starts(documents), 0
    while start < len(documents):
        end = int(starts[np.searchsorted(starts[:-1], start + count)])
        yield start, documents[start:end]
        start = end


def read_words(store: Store, term_ids: NDArray[np.integer]) -> list[list]:
    return _lists(
        store.arrow(
            "select term_id, term, word, kind from internal.terms semi join wanted using (term_id)",
            wanted=pa.table({"term_id": term_ids}),
        )
    )


def _lists(table: pa.Table) -> list[list]:
    # Through numpy is several times as fast as to_pylist.
    return [column.to_numpy().tolist() for column in table.columns]


def clear_descriptions(store: Store, chosen: pa.Table, after: int) -> None:
    """Make way for the chosen topics' descriptions. An emptied topic keeps only its description."""
    topics = pa.table({"topic_id": chosen["topic_id"].unique()})
    store.execute("delete from internal.descriptions where topic_id in (from topics)", topics=topics)
    store.execute(query("describe/clear_timelines"), chosen=topics, after=after)
    cleared = store.arrow(query("describe/cleared"), chosen=topics, after=after)
    for table in ("threads", "centroids"):
        store.execute(f"delete from internal.{table} where topic_id in (from cleared)", cleared=cleared)


def add_descriptions(store: Store, descriptions: dict[int, Description]) -> None:
    fields = zip(_DESCRIPTION.items(), zip(*descriptions.values(), strict=True), strict=False)
    columns = {name: pa.array(values, kind) for (name, kind), values in fields}
    store.execute(
        "insert into internal.descriptions by name"
        " select * replace (nullif(title, '') as title, nullif(summary, '') as summary) from described",
        described=pa.table({"topic_id": list(descriptions)} | columns),
    )
    threads = [
        {"topic_id": topic_id, "rank": rank, **thread._asdict()}
        for topic_id, each in descriptions.items()
        for rank, thread in enumerate(each.threads, 1)
    ]
    if threads:
        store.execute("insert into internal.threads by name from batch", batch=pa.Table.from_pylist(threads))
    days = [{"topic_id": key, **day._asdict()} for key, each in descriptions.items() for day in each.timeline]
    if days:
        store.execute(
            "insert into internal.timelines by name"
            " from batch anti join internal.timelines using (topic_id, day)",
            batch=pa.Table.from_pylist(days),
        )
