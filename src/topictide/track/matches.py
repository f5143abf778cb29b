"""What watches have matched, and the documents that they might."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from topictide.search.keywords import Ids, refused
from topictide.store.database import Row, Store, query
from topictide.track.store import STAGE, Watch, watch_ids

# The documents that a watch matches, and their scores.
Found = tuple[Ids, NDArray[np.float32]]


@dataclass(frozen=True)
class Listing:
    """Documents in time order. Reprints of one text share an `original_id`."""

    document_ids: Ids
    revisions: Ids
    original_ids: Ids
    topic_ids: Ids

    def __len__(self) -> int:
        return len(self.document_ids)

    def take(self, rows: NDArray[np.integer] | NDArray[np.bool_]) -> "Listing":
        return Listing(*(column[rows] for column in vars(self).values()))

    def texts(self) -> tuple["Listing", NDArray[np.intp]]:
        """The first document of each text, and for every document the row of its text among those."""
        _, firsts, groups = np.unique(self.original_ids, return_index=True, return_inverse=True)
        rows = np.sort(firsts)
        return self.take(rows), np.searchsorted(rows, firsts)[groups]


def recent_documents(store: Store, upto: int, count: int) -> Listing:
    table = store.arrow(query("watches/recent"), upto=upto, count=count)
    return Listing(*(column.to_numpy() for column in table.columns))


def next_revisions(store: Store, after: int, limit: int) -> Ids:
    sql = "select revision from internal.documents where revision > $after order by revision limit $limit"
    return store.arrow(sql, after=after, limit=limit)["revision"].to_numpy()


def documents_after(store: Store, revision: int) -> Ids:
    return _ids(store, "select document_id from internal.documents where revision > $after", after=revision)


def topic_members(store: Store, watches: Sequence[Watch]) -> dict[Watch, Ids]:
    rows = store.arrow(
        "select topic_id, document_id from internal.memberships"
        " where topic_id in (select unnest($ids::bigint[]))",
        ids=[watch.topic_id for watch in watches],
    )
    topic_ids, document_ids = (column.to_numpy() for column in rows.columns)
    return {watch: document_ids[topic_ids == watch.topic_id] for watch in watches}


def best_matches(store: Store, watch: Watch, limit: int) -> Ids:
    sql = """
        select document_id from internal.watch_matches where watch_id = $id and score > 0
        order by score desc, document_id desc limit $limit
    """
    return _ids(store, sql, id=watch.watch_id, limit=limit)


def record(store: Store, found: Mapping[Watch, Found], judged: Ids | None, run_id: int | None) -> int:
    """Store what the watches' words allow of these matches, and count the new ones.

    Their other matches among the `judged` documents, or among all if that is None, are withdrawn.
    """
    if not found:
        return 0
    allowed = _allowed(store, found)
    watched = watch_ids(list(found))
    rows = pa.table(
        {
            "watch_id": np.repeat(watched["watch_id"].to_numpy(), [len(ids) for ids, _ in allowed]),
            "document_id": np.concatenate([ids for ids, _ in allowed]),
            "score": np.concatenate([scores for _, scores in allowed]),
        }
    )
    store.execute(
        query("watches/rescore"),
        found=rows,
        watched=watched,
        judged=_wanted([] if judged is None else judged),
        is_all_judged=judged is None,
    )
    return store.value(query("watches/add_matches"), found=rows, run_id=run_id)


def mark(store: Store, marked: Sequence[tuple[int, int]], is_right: bool) -> None:
    """Settle whether each pair of a watch's id and a document's id is a match."""
    pairs = np.unique(np.array(marked, np.int64).reshape(-1, 2), axis=0)
    found = pa.table({"watch_id": pairs[:, 0], "document_id": pairs[:, 1], "score": np.zeros(len(pairs))})
    store.execute(query("watches/add_matches"), found=found, run_id=None)
    store.execute(
        """
        update internal.watch_matches as matches set score = $score, is_marked = true from found
        where matches.watch_id = found.watch_id and matches.document_id = found.document_id
        """,
        found=found,
        score=float(is_right),
    )


def read_matches(store: Store, watch: Watch, order: str, limit: int) -> list[Row]:
    return store.rows(query("watches/show"), name=watch.name, order=order, limit=limit)


def _allowed(store: Store, found: Mapping[Watch, Found]) -> list[Found]:
    """What each watch's required and excluded words leave of its matches."""
    if not (narrowed := [watch for watch in found if watch.required or watch.excluded]):
        return list(found.values())
    # An unchanged match is not read again: that is quicker, and retention may have dropped its text.
    kept = store.arrow(query("watches/unchanged"), watched=watch_ids(narrowed), tracked=store.progress(STAGE))
    owners, kept_ids = (column.to_numpy() for column in kept.columns)
    out = refused(store, {w: np.setdiff1d(found[w][0], kept_ids[owners == w.watch_id]) for w in narrowed})
    masks = (~np.isin(ids, out.get(watch, [])) for watch, (ids, _) in found.items())
    return [(ids[mask], scores[mask]) for (ids, scores), mask in zip(found.values(), masks, strict=True)]


def _ids(store: Store, sql: str, /, **parameters: object) -> Ids:
    return store.arrow(sql, **parameters)["document_id"].to_numpy()


def _wanted(document_ids: ArrayLike) -> pa.Table:
    return pa.table({"document_id": np.asarray(document_ids, np.int64)})
