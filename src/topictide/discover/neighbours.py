"""Each document's nearest neighbours, through an inverted index."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.discover.vectors import arrays, offer, only

# A term links a document to this many of its holders on either side in time, so the cost is linear
# however common the term. Lower is quicker, and understates the likeness of far documents in huge topics.
REACH = 600
# Below this cosine two documents share nothing but chance words.
FAINTEST = 0.03
# Fewer rows than this are searched sooner than a thread is given its share.
ROWS_PER_THREAD = 2_000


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

    def search(span: tuple[int, int]) -> None:
        earlier = np.bincount(terms[: starts[span[0]]], minlength=queries.shape[1])
        cursors = postings[0][:-1] + earlier if is_own else postings[0][1:] - REACH
        work = np.zeros(candidates.shape[0], np.float32), np.zeros(candidates.shape[0] + 1, np.uint32)
        _search(*span, is_own, starts, terms, weights, *postings, cursors, *work, count, columns, cosines)

    threads = max(1, min(os.cpu_count() or 1, size // ROWS_PER_THREAD))
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(search, pairwise(np.linspace(0, size, threads + 1).astype(int).tolist())))
    found = csr_array((cosines, columns, np.arange(size + 1) * count), shape=(size, candidates.shape[0]))
    return only(found, cosines > 0)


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
    met: NDArray,
    count: int,
    columns: NDArray,
    cosines: NDArray,
) -> None:
    for row in range(first_row, end_row):
        # Unsigned indices spare numba a test for negative ones, which would double the time.
        total = np.uint64(0)
        for entry in range(starts[row], starts[row + 1]):
            term, weight = terms[entry], weights[entry]
            first = np.uint64(max(term_starts[term], cursors[term] - REACH))
            end = np.uint64(min(term_starts[term + 1], cursors[term] + REACH))
            cursors[term] += is_own
            for posting in range(first, end):
                other = np.uint32(holders[posting])
                met[total] = other
                total += np.uint64(sums[other] == 0)
                sums[other] += weight * held[posting]
        if is_own:
            sums[row] = 0
        start = filled = row * count
        least = FAINTEST
        for index in range(total):
            other = met[index]
            if sums[other] > least:
                filled = offer(columns, cosines, start, filled, start + count, other, sums[other])
                least = max(FAINTEST, cosines[start + count - 1])
            sums[other] = 0
