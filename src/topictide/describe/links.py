"""Topics' centroids, and the links between related topics."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.describe.centroids import Profiles
from topictide.describe.dossier import TermRows
from topictide.store.database import Store, query

# Unchanged topics that a run compares its own with, the latest first. It bounds the cost of a run.
MOST_COMPARED = 20_000


def add_centroids(store: Store, topics: pa.Table, centres: TermRows) -> None:
    """A topic of one document has none, and so no links: it cannot crowd a hot list."""
    starts = pa.array(centres.starts, pa.int32())
    batch = topics.append_column("term_ids", pa.ListArray.from_arrays(starts, centres.term_ids))
    batch = batch.append_column("weights", pa.ListArray.from_arrays(starts, centres.weights))
    store.execute(query("describe/add_centroids"), batch=batch)


def read_centroids(
    store: Store, after: int, near_days: int
) -> tuple[NDArray[np.int64], Profiles, NDArray[np.integer]]:
    """Of the changed topics and those near in time: ids, profiles, and the changed rows."""
    found = store.arrow(query("describe/centroids"), after=after, near_days=near_days, most=MOST_COMPARED)
    term_ids, weights, days = (pc.list_flatten(found[n]).to_numpy() for n in ("term_ids", "weights", "days"))

    def matrix(name: str, columns: NDArray, values: NDArray) -> csr_array:
        rows = pc.list_parent_indices(found[name]).to_numpy()
        return csr_array((values, (rows, columns)), shape=(len(found), columns.max(initial=0) + 1))

    profiles = Profiles(
        matrix("term_ids", term_ids, weights),
        matrix("days", days - days.min(initial=0), np.ones(len(days), np.float32)),
        np.column_stack([found["first_day"].to_numpy(), found["last_day"].to_numpy()]),
        found["size"].to_numpy(),
    )
    return found["topic_id"].to_numpy(), profiles, np.flatnonzero(found["is_changed"].to_numpy())


def write_links(
    store: Store, after: int, topic_ids: NDArray, related_ids: NDArray, similarities: NDArray
) -> None:
    """Replace every link of the topics changed since a write."""
    store.execute(query("describe/unlink"), after=after)
    store.execute(
        query("describe/link"),
        found=pa.table({"topic_id": topic_ids, "related_topic_id": related_ids, "similarity": similarities}),
    )
