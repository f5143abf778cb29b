"""Watches, and the examples that they learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from topictide.errors import InputError
from topictide.store.database import Store, query

if TYPE_CHECKING:
    import pyarrow as pa

STAGE = "track"
_TABLES = ("watches", "watch_examples", "watch_matches")


@dataclass(frozen=True, eq=False)
class Watch:
    watch_id: int
    name: str
    kind: Literal["samples", "topic", "keywords"]
    topic_id: int | None
    keywords: Sequence[str]
    required: Sequence[str]
    excluded: Sequence[str]


@dataclass(frozen=True)
class Example:
    """A story's terms and their weights, before rarity."""

    terms: Sequence[str]
    weights: Sequence[float]


def read_watches(store: Store) -> list[Watch]:
    return [Watch(**row) for row in store.rows(query("watches/read"))]


def find_watch(store: Store, name: str) -> Watch:
    for watch in read_watches(store):
        if watch.name == name:
            return watch
    raise InputError(f"there is no watch {name!r}; `topictide watch list` lists them")


def match_counts(store: Store) -> dict[str, int]:
    return dict(store.tuples("select watch, match_count from watches"))


def regain_topics(store: Store) -> None:
    store.execute(query("watches/regain_topics"))


def latest_revision(store: Store) -> int:
    return store.value("select max(revision) from internal.documents") or 0


def latest_topic_change(store: Store) -> int:
    return store.value("select max(changed_write) from internal.topics") or 0


def running(store: Store, run_id: int) -> int | None:
    """The run's id while it runs. After that, whatever is matched is a command's doing."""
    return store.value("select run_id from internal.runs where run_id = $id and state = 'running'", id=run_id)


def next_watch_id(store: Store) -> int:
    return store.value("select coalesce(max(watch_id), 0) + 1 from internal.watches")


def add_watches(store: Store, watches: Sequence[Watch]) -> None:
    import pyarrow as pa

    batch = pa.Table.from_pylist([vars(watch) for watch in watches])
    store.execute("insert into internal.watches by name from batch", batch=batch)


def remove_watch(store: Store, watch: Watch) -> None:
    for table in _TABLES:
        store.execute(f"delete from internal.{table} where watch_id = $id", id=watch.watch_id)


def add_examples(store: Store, examples: Sequence[tuple[int, int | None, Example]], is_right: bool) -> None:
    """Each is a watch's id, the marked document's id (None for a sample), and the terms."""
    import pyarrow as pa

    rows = [{"watch_id": watch, "document_id": marked, **vars(terms)} for watch, marked, terms in examples]
    if rows:
        store.execute(
            "insert into internal.watch_examples by name select *, $is_right as is_right from batch",
            batch=pa.Table.from_pylist(rows),
            is_right=is_right,
        )


def remove_marks(store: Store, watch: Watch, document_ids: Sequence[int]) -> None:
    chosen = "watch_id = $id and document_id in (select unnest($documents::bigint[]))"
    for sql in (
        f"delete from internal.watch_examples where {chosen}",
        f"update internal.watch_matches set is_marked = false, score = 0 where is_marked and {chosen}",
    ):
        store.execute(sql, id=watch.watch_id, documents=list(document_ids))


def read_examples(store: Store, watches: Sequence[Watch]) -> "pa.Table":
    """Rows of position (of the watch, among these), role (samples, wrong or learned), terms and weights."""
    return store.arrow(query("watches/examples"), wanted=watch_ids(watches))


def sample_topics(store: Store, watches: Sequence[Watch]) -> list[list[int]]:
    return [row["topic_ids"] for row in store.rows(query("watches/sample_topics"), wanted=watch_ids(watches))]


def write_learned(store: Store, learned: "pa.Table") -> None:
    """Replace some watches' profiles, from rows of watch_id, term_id and weight."""
    store.execute(query("watches/learn"), learned=learned)


def document_examples(store: Store, document_ids: Sequence[int]) -> dict[int, Example]:
    """Each document's terms. One whose tokens were dropped has none."""
    import pyarrow as pa

    wanted = pa.table({"document_id": pa.array(document_ids, pa.int64())})
    missing = store.value(
        "select min(document_id) from wanted anti join internal.documents using (document_id)", wanted=wanted
    )
    if missing is not None:
        raise InputError(f"there is no document {missing}; `topictide search` finds documents")
    rows = store.rows(query("watches/document_terms"), wanted=wanted)
    found = {row["document_id"]: Example(row["terms"], row["weights"]) for row in rows}
    return {document_id: found.get(document_id, Example([], [])) for document_id in document_ids}


def documents_by_external_id(store: Store, external_ids: Sequence[str]) -> dict[str, int]:
    rows = store.rows(
        """
        select external_id, list(document_id order by document_id) as ids from internal.documents
        where external_id in (select unnest($wanted::varchar[])) group by external_id
        """,
        wanted=list(external_ids),
    )
    found = {row["external_id"]: row["ids"] for row in rows}
    for external_id in external_ids:
        if external_id not in found:
            raise InputError(f"no stored document has the id {external_id!r}; run its file first")
        if len(ids := found[external_id]) > 1:
            listed = ", ".join(map(str, ids[:10]))
            raise InputError(f"documents {listed} share the id {external_id!r}; give a document id instead")
    return {external_id: ids[0] for external_id, ids in found.items()}


def watch_ids(watches: Sequence[Watch]) -> "pa.Table":
    import pyarrow as pa

    return pa.table({"watch_id": [watch.watch_id for watch in watches], "position": range(len(watches))})
