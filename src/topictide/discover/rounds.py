"""Reading and writing one round of discovery."""

from dataclasses import asdict

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from topictide.discover.placing import Batch, Placing
from topictide.store.database import Store, query
from topictide.text.store import read_tokens

_CHANGES = pa.schema(
    {"change": pa.string(), **dict.fromkeys(("from_topic_id", "to_topic_id", "document_count"), pa.int64())}
)


def read_waiting(store: Store) -> NDArray[np.int64]:
    """The ids of the documents that are to be placed, earliest first."""
    store.execute(query("discover/release_reprints"))
    return store.arrow(query("discover/waiting"))["document_id"].to_numpy()


def mark_recent(store: Store, arriving: NDArray[np.int64], limit: int) -> bool:
    """Note which stored documents are nearest in time to the arriving ones. True if others remain."""
    store.execute(query("discover/nearby"), arriving=pa.table({"document_id": arriving}), limit=limit)
    return store.value("select count(*) from temp.nearby") > limit


def read_postings(store: Store, term_ids: NDArray[np.int32]) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """The stored documents that have any of these as a key term, and the term: a pair for each."""
    found = store.arrow(query("discover/postings"), wanted=pa.table({"term_id": np.unique(term_ids)}))
    return found["document_id"].to_numpy(), found["term_id"].to_numpy()


def read_batch(
    store: Store,
    arriving: NDArray[np.int64],
    matched: NDArray[np.int64],
    scores: NDArray[np.float32],
    limit: int,
) -> tuple[pa.Table, Batch]:
    """The arriving and the recent documents, and up to `limit` more for the best of the matched."""
    found = store.arrow(
        query("discover/batch"),
        arriving=pa.table({"document_id": arriving}),
        matched=pa.table({"document_id": matched, "score": scores}),
        limit=limit,
    )
    documents = found.select(["document_id", "revision"])
    columns = {name: found[name].to_numpy() for name in found.column_names[documents.num_columns :]}
    return documents, Batch(read_tokens(store, found["document_id"].to_numpy()), **columns)


def write_placing(
    store: Store, documents: pa.Table, batch: Batch, placing: Placing, run_id: int, write_number: int
) -> None:
    ids, keys = documents["document_id"].to_numpy(), placing.keys
    placed = pa.table(
        {
            "document_id": ids,
            "revision": documents["revision"],
            "is_new": batch.is_new,
            "is_pinned": batch.is_pinned,
            "former_topic_id": batch.topics,
            "topic_id": placing.topics,
            "duplicate_of": pa.array(ids[placing.originals], mask=ids[placing.originals] == ids),
            "key_terms": pa.ListArray.from_arrays(
                keys.indptr.astype(np.int32), keys.indices.astype(np.int32)
            ),
        }
    )
    store.execute(
        query("discover/place"),
        placed=placed.filter(batch.is_new | (placing.topics != batch.topics)),
        changes=pa.Table.from_pylist([asdict(change) for change in placing.changes], _CHANGES),
        round=pa.table({"run_id": pa.array([run_id], pa.int32()), "write_number": [write_number]}),
    )
