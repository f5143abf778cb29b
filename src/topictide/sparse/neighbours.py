"""Each document's nearest neighbours, through an inverted index."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.sparse.spans import in_spans
from topictide.sparse.vectors import arrays, offer, only

# A term links a document to this many of its holders on either side in time, so the cost is linear
# however common the term. Lower is quicker, and understates the likeness of far documents in huge topics.
REACH = 600
# Below this cosine two documents share nothing but chance words.
FAINTEST = 0.03
# Sums that are looked over together. Most such blocks hold no near row.
_BLOCK = 64


def nearest(vectors: csr_array, count: int) -> csr_array:
    """For each row, the cosines of the `count` nearest other rows, nearest first. Rows are in time order."""
    return _nearest(vectors, vectors, count)


def nearest_among(queries: csr_array, candidates: csr_array, count: int) -> csr_array:
    """The same among the rows of another matrix, where each term reaches its last holders."""
    return _nearest(queries, candidates, count)


def _nearest(queries: csr_array, candidates: csr_array, count: int) -> csr_array:
    size, is_own = queries.shape[0], queries is candidates
    starts, terms, weights = arrays(queries)
    postings = arrays(candidates.tocsc())
    columns, cosines = np.zeros(size * count, np.int32), np.zeros(size * count, np.float32)

    def search(first: int, end: int) -> None:
        earlier = np.bincount(terms[: starts[first]], minlength=queries.shape[1])
        cursors = postings[0][:-1] + earlier if is_own else postings[0][1:].astype(np.int64) - REACH
        blocks = candidates.shape[0] // _BLOCK + 1
        work = np.zeros(blocks * _BLOCK, np.float32), np.zeros(blocks, bool)
        _search(
            first, end, is_own, starts, terms, weights, *postings, cursors, *work, count, columns, cosines
        )

    in_spans(search, starts)
    bounds = np.arange(size + 1, dtype=np.int32) * count
    return only(csr_array((cosines, columns, bounds), shape=(size, candidates.shape[0])), cosines > 0)


@njit(cache=True, nogil=True)
def _search(
    first_row: int,
    end_row: int,
    is_own: bool,
    starts: NDArray,
    terms: NDArray,
    weights: NDArray,
    term_starts: NDArray,
    holders: NDArray,
    held: NDArray,
    cursors: NDArray,
    sums: NDArray,
    is_met: NDArray,
    count: int,
    columns: NDArray,
    cosines: NDArray,
) -> None:
    for row in range(first_row, end_row):
        for entry in range(starts[row], starts[row + 1]):
            term, weight = terms[entry], weights[entry]
            first = np.uint64(max(term_starts[term], cursors[term] - REACH))
            end = np.uint64(min(term_starts[term + 1], cursors[term] + REACH))
            cursors[term] += is_own
            for posting in range(first, end):
                other = holders[posting]
                sums[other] += weight * held[posting]
                is_met[other // np.uint32(_BLOCK)] = True
        if is_own:
            sums[row] = 0
        start = filled = row * count
        least = np.float32(FAINTEST)
        for block in range(len(is_met)):
            if not is_met[block]:
                continue
            is_met[block] = False
            some, near = sums[block * _BLOCK : (block + 1) * _BLOCK], np.int32(0)
            for at in range(len(some)):
                near = np.int32(near + (some[at] > least))
            for at in range(len(some) if near else 0):
                if some[at] > least:
                    filled = offer(
                        columns, cosines, start, filled, start + count, block * _BLOCK + at, some[at]
                    )
                    least = max(least, cosines[start + count - 1])
            for at in range(len(some)):
                some[at] = 0
