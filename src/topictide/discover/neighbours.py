"""Each document's nearest neighbours, through an inverted index."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.discover.vectors import arrays, offer

# A term links a document to this many of its holders on either side in time, so the cost is linear
# however common the term. Lower is quicker, and understates the likeness of far documents in huge topics.
REACH = 600
# Below this cosine two documents share nothing but chance words.
FAINTEST = 0.03


def nearest(vectors: csr_array, count: int) -> csr_array:
    """For each row, the cosines of the `count` nearest other rows, nearest first. Rows are in time order."""
    size = vectors.shape[0]
    postings = arrays(vectors.tocsc())
    columns, cosines = np.zeros(size * count, np.int32), np.zeros(size * count, np.float32)
    work = np.zeros(size, np.float32), np.zeros(size + 1, np.int32)
    _search(*arrays(vectors), *postings, postings[0].copy(), *work, count, columns, cosines)
    found = csr_array((cosines, columns, np.arange(size + 1) * count), shape=(size, size))
    found.eliminate_zeros()
    return found


@njit(cache=True, nogil=True)
def _search(
    starts: NDArray,
    terms: NDArray,
    weights: NDArray,
    term_starts: NDArray,
    holders: NDArray,
    held: NDArray,
    cursors: NDArray,
    sums: NDArray,
    met: NDArray,
    count: int,
    columns: NDArray,
    cosines: NDArray,
) -> None:
    for row in range(len(starts) - 1):
        total = 0
        for entry in range(starts[row], starts[row + 1]):
            term, weight = terms[entry], weights[entry]
            own = cursors[term]
            cursors[term] += 1
            for posting in range(
                max(term_starts[term], own - REACH), min(term_starts[term + 1], own + REACH)
            ):
                other = holders[posting]
                met[total] = other
                total += sums[other] == 0
                sums[other] += weight * held[posting]
        first = filled = row * count
        for index in range(total):
            other = met[index]
            if sums[other] > FAINTEST and other != row:
                filled = offer(columns, cosines, first, filled, first + count, other, sums[other])
            sums[other] = 0
