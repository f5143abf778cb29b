"""The step that stores descriptions, timelines, thread titles and links for the topics that changed."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from topictide.describe.changed_topics import last_change
from topictide.describe.description import Description, describe, find_title
from topictide.describe.related import CENTROID_TERMS, NEAR_DAYS, TERMS_PER_DOCUMENT, Profiles, link
from topictide.describe.sample import without_copies
from topictide.describe.store import Batch, read_samples
from topictide.describe.timeline import find_events
from topictide.describe.weights import first_entries
from topictide.step import Outcome, Run
from topictide.store.database import Store, query
from topictide.text.store import read_frequencies
from topictide.text.tokens import Kind

STAGE = "describe"
# Once retention has dropped some of a topic's texts, its description stands until it has this many again.
LEAST_TEXTS = 5
# A topic has a timeline once it has this many documents on this many days.
LEAST_DOCUMENTS, LEAST_DAYS = 5, 3
# Documents among which a thread's title is chosen. More find a slightly better one, at linear cost.
THREAD_SAMPLE_SIZE = 9
# Unchanged topics that a run compares its own with, the latest first. It bounds the cost of a run.
MOST_COMPARED = 20_000

_WORDS = pa.list_(pa.string())
_DESCRIPTION = pa.schema(
    [("title", pa.string()), ("summary", pa.string())]
    + [(name, _WORDS) for name in ("keywords", "people", "places", "organisations")]
    + [("is_routine", pa.bool_())]
)


def describe_topics(store: Store, run: Run) -> Outcome:
    after, outcome = store.progress(STAGE), Outcome()
    with store.transaction():
        changed = store.arrow(query("describe/changed"), after=after, least=LEAST_TEXTS)
        store.execute("create or replace temp table changed as from found", found=changed)
        store.execute(query("describe/clear"))
        members = store.arrow(query("describe/members"))
        for batch in read_samples(store, members.select(["group_id", "document_id"])):
            descriptions = dict(zip(batch.group_ids, map(describe, batch.samples), strict=True))
            _add_descriptions(store, "descriptions", descriptions, _DESCRIPTION.names)
            _add_timelines(store, batch, descriptions)
            _add_centroids(store, batch)
            outcome.counts["topics described"] += len(descriptions)
        _describe_languages(store, members.filter(members["is_multilingual"]))
        _title_threads(store)
        _link_topics(store, after)
        store.execute("drop table temp.changed")
        store.advance(STAGE, last_change(store))
    return outcome


def _add_descriptions(
    store: Store, table: str, descriptions: Mapping[int, Description], fields: Sequence[str]
) -> None:
    columns = dict(zip(Description._fields, zip(*descriptions.values(), strict=True), strict=True))
    types = _DESCRIPTION.append(pa.field("language", pa.string()))
    found = {name: pa.array(columns[name], types.field(name).type) for name in fields}
    store.execute(
        f"insert into internal.{table} by name"
        " select * replace (nullif(title, '') as title, nullif(summary, '') as summary) from found",
        found=pa.table({"topic_id": list(descriptions)} | found),
    )


def _describe_languages(store: Store, members: pa.Table) -> None:
    """Describe each topic that has several languages once in each."""
    for language in members["language"].unique().drop_null().to_pylist():
        wanted = members.filter(pc.equal(members["language"], language)).select(["group_id", "document_id"])
        for batch in read_samples(store, wanted):
            descriptions = dict(zip(batch.group_ids, map(describe, batch.samples), strict=True))
            fields = ("language", "title", "summary", "keywords")
            _add_descriptions(store, "language_descriptions", descriptions, fields)


def _add_timelines(store: Store, batch: Batch, descriptions: Mapping[int, Description]) -> None:
    rows = [
        {"topic_id": topic_id, **event._asdict()}
        for topic_id, sample in zip(batch.group_ids, batch.samples, strict=True)
        if len(sample.members) >= LEAST_DOCUMENTS and not descriptions[topic_id].is_routine
        if len({member.day for member in sample.members} - {None}) >= LEAST_DAYS
        for event in find_events(sample)
    ]
    if rows:
        store.execute(
            "insert into internal.timelines by name"
            " from found anti join internal.timelines using (topic_id, day)",
            found=pa.Table.from_pylist(rows),
        )


def _title_threads(store: Store) -> None:
    """Title the threads that have no title, which `clear` has taken from those that changed."""
    wanted = store.arrow(query("describe/untitled_threads"))
    for batch in read_samples(store, wanted, size=THREAD_SAMPLE_SIZE):
        titles = [find_title(without_copies(sample.members), sample)[1] for sample in batch.samples]
        found = pa.table({"thread_id": batch.group_ids, "title": titles})
        store.execute(query("describe/add_thread_titles"), found=found)


def _add_centroids(store: Store, batch: Batch) -> None:
    """A topic of one document has none, and so no links: it cannot crowd a hot list."""
    sizes = np.array([len(sample.members) for sample in batch.samples])
    top = first_entries(batch.centroids, np.minimum(TERMS_PER_DOCUMENT * sizes, CENTROID_TERMS) * (sizes > 1))
    starts = pa.array(top.indptr, pa.int32())
    lists = {"term_ids": top.indices, "weights": top.data}
    found = {name: pa.ListArray.from_arrays(starts, values) for name, values in lists.items()}
    store.execute(query("describe/add_centroids"), found=pa.table({"topic_id": batch.group_ids} | found))


def _link_topics(store: Store, after: int) -> None:
    """Replace every link of the topics that changed."""
    found = store.arrow(query("describe/centroids"), after=after, near_days=NEAR_DAYS, most=MOST_COMPARED)
    term_ids, weights, days = (pc.list_flatten(found[n]).to_numpy() for n in ("term_ids", "weights", "days"))

    def matrix(name: str, columns: np.ndarray, values: np.ndarray) -> csr_array:
        rows = pc.list_parent_indices(found[name]).to_numpy()
        return csr_array((values, (rows, columns)), shape=(len(found), columns.max(initial=0) + 1))

    profiles = Profiles(
        matrix("term_ids", term_ids, weights),
        matrix("days", days - days.min(initial=0), np.ones(len(days), np.float32)),
        np.column_stack([found["first_day"].to_numpy(), found["last_day"].to_numpy()]),
        found["size"].to_numpy(),
    )
    is_name = read_frequencies(store).kinds >= Kind.NAME
    own, other, similarities = link(profiles, is_name, np.flatnonzero(found["is_changed"].to_numpy()))
    ids = found["topic_id"].to_numpy()
    links = pa.table({"topic_id": ids[own], "related_topic_id": ids[other], "similarity": similarities})
    store.execute(query("describe/link"), found=links)
