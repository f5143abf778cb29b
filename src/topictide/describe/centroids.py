"""Groups of documents as vectors, and the links between topics that these give."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.discover.vectors import entry_rows, heaviest, unit_rows

# Terms that stand for a topic. Fewer are mostly its own names, and miss the wider story that it is part of.
CENTROID_TERMS = 80
# The cosine from which two topics are related, and how many of its nearest a topic is linked to.
RELATED, MOST_LINKS = 0.2, 8
# Topics are related only if they come this near in time: another year's flood is another flood.
NEAR_DAYS = 14
ROWS_AT_ONCE = 1000


def centroids(vectors: csr_array, groups: NDArray[np.integer], count: int) -> csr_array:
    """A unit row for each group, holding its heaviest terms, heaviest first. Group -1 is no group."""
    rows = np.flatnonzero(groups >= 0)
    grouping = csr_array((np.ones(len(rows), np.float32), (groups[rows], rows)), shape=(count, len(groups)))
    return unit_rows(heaviest(grouping @ vectors, CENTROID_TERMS))


def link(
    topics: csr_array, spans: NDArray[np.float64], rows: NDArray[np.integer]
) -> tuple[NDArray[np.integer], NDArray[np.integer], NDArray[np.float32]]:
    """The links of some rows to all, as row, other row and cosine. A span is a first and last day, or NaN."""
    by_term = topics.T.tocsr()
    found = []
    for part in np.array_split(rows, len(rows) // ROWS_AT_ONCE + 1):
        cosines = topics[part] @ by_term
        own, other = part[entry_rows(cosines)], cosines.indices
        near = np.flatnonzero((cosines.data >= RELATED) & (own != other))
        gaps = np.maximum(
            spans[own[near], 0] - spans[other[near], 1], spans[other[near], 0] - spans[own[near], 1]
        )
        near = near[~(gaps > NEAR_DAYS)]
        kept = np.zeros_like(cosines.data)
        kept[near] = cosines.data[near]
        cosines.data = kept
        cosines.eliminate_zeros()
        best = heaviest(cosines, MOST_LINKS)
        found.append((part[entry_rows(best)], best.indices, best.data))
    own, other, similarities = map(np.concatenate, zip(*found, strict=True))
    return own, other, similarities
