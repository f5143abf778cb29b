"""Documents as unit vectors of their most telling terms."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.text.tokens import Frequencies, Tokens

# More terms link long documents by their background, and cost time; fewer lose the links within a story.
TERMS_KEPT = 80


def vectorise(tokens: Tokens, frequencies: Frequencies) -> csr_array:
    """One row a document. A document with no tokens gets an empty row."""
    rarity = np.log((frequencies.document_total + 1) / (frequencies.document_counts + 0.5))
    weights = tokens.weights * rarity.astype(np.float32)[tokens.term_ids]
    vectors = csr_array((weights, tokens.term_ids, tokens.starts), shape=(len(tokens), len(rarity)))
    return unit_rows(heaviest(vectors, TERMS_KEPT))


def heaviest(matrix: csr_array, count: int) -> csr_array:
    """Each row's `count` largest entries, largest first."""
    starts = np.concatenate([[0], np.cumsum(np.minimum(np.diff(matrix.indptr), count))]).astype(np.int64)
    columns, values = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    _select(*arrays(matrix), starts, columns, values)
    return csr_array((values, columns, starts), shape=matrix.shape)


def unit_rows(matrix: csr_array) -> csr_array:
    rows = entry_rows(matrix)
    lengths = np.sqrt(np.bincount(rows, matrix.data**2, matrix.shape[0])).astype(np.float32)
    return csr_array((matrix.data / lengths[rows], matrix.indices, matrix.indptr), shape=matrix.shape)


def entry_rows(matrix: csr_array) -> NDArray[np.int32]:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def arrays(matrix: csr_array) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32]]:
    """Always in these types, so that each kernel is compiled once."""
    return (
        np.require(matrix.indptr, np.int64, "CW"),
        np.require(matrix.indices, np.int32, "CW"),
        np.require(matrix.data, np.float32, "CW"),
    )


@njit(cache=True, nogil=True)
def offer(
    columns: NDArray, values: NDArray, first: int, filled: int, end: int, column: int, value: float
) -> int:
    """Insert into the falling list in `first:filled`, which may grow to `end`. Gives its new end."""
    if filled == end:
        if value <= values[end - 1]:
            return filled
        filled -= 1
    at = filled
    while at > first and values[at - 1] < value:
        columns[at], values[at] = columns[at - 1], values[at - 1]
        at -= 1
    columns[at], values[at] = column, value
    return filled + 1


@njit(cache=True, nogil=True)
def _select(
    starts: NDArray, columns: NDArray, values: NDArray, new_starts: NDArray, kept: NDArray, sizes: NDArray
) -> None:
    for row in range(len(starts) - 1):
        first = filled = new_starts[row]
        for entry in range(starts[row], starts[row + 1]):
            filled = offer(kept, sizes, first, filled, new_starts[row + 1], columns[entry], values[entry])
