"""Topics' centroids, and the links between related topics."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.store.database import Store, query

# Unchanged topics that a run compares its own with, the latest first. It bounds the cost of a run.
MOST_COMPARED = 20_000


def add_centroids(store: Store, topics: pa.Table, centres: csr_array) -> None:
    """A topic of one document has none, and so no links: it cannot crowd a hot list."""
    starts = pa.array(centres.indptr, pa.int32())
    batch = topics.append_column("term_ids", pa.ListArray.from_arrays(starts, centres.indices))
    batch = batch.append_column("weights", pa.ListArray.from_arrays(starts, centres.data))
    store.execute(
        "insert into internal.centroids by name select * exclude (size) from batch where size > 1",
        batch=batch,
    )


def read_centroids(
    store: Store, after: int, near_days: int
) -> tuple[NDArray[np.int64], csr_array, NDArray[np.float64], NDArray[np.integer]]:
    """Of the changed topics and those near in time: ids, centroids, spans in days, and the changed rows."""
    found = store.arrow(query("describe/centroids"), after=after, near_days=near_days, most=MOST_COMPARED)
    starts = np.append(0, pc.list_value_length(found["term_ids"]).to_numpy().cumsum())
    term_ids, weights = (pc.list_flatten(found[name]).to_numpy() for name in ("term_ids", "weights"))
    centres = csr_array((weights, term_ids, starts), shape=(len(found), term_ids.max(initial=0) + 1))
    spans = np.column_stack([found["first_day"].to_numpy(), found["last_day"].to_numpy()])
    return found["topic_id"].to_numpy(), centres, spans, np.flatnonzero(found["is_changed"].to_numpy())


def write_links(
    store: Store, after: int, topic_ids: NDArray, related_ids: NDArray, similarities: NDArray
) -> None:
    """Replace every link of the topics changed since a write."""
    store.execute(query("describe/unlink"), after=after)
    store.execute(
        query("describe/link"),
        found=pa.table({"topic_id": topic_ids, "related_topic_id": related_ids, "similarity": similarities}),
    )
