"""Documents as unit vectors of their most telling terms."""

from dataclasses import replace

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.sparse.spans import in_spans
from topictide.text.tokens import Frequencies, Kind, Tokens

# More terms link long documents by their background, and cost time; fewer lose the links within a story.
TERMS_KEPT = 80
# Rarity is tempered by this power, or the name of a story that fills the collection would count for nothing.
RARITY_POWER = 0.7
# Rarity is judged as if this many unrelated documents were stored too, and no term counts as commoner than
# one in COMMONEST. Otherwise a collection on one event would have no terms in common.
UNSEEN_DOCUMENTS, COMMONEST = 50, 2
# A term that its documents repeat is what they are about. More joins long stories, and look-alikes too.
REPETITION_POWER = 0.15
# A term of one document links nothing, and a number links by chance. Both still tell documents apart.
LONE_TERM, NUMBER = 0.5, 0.7
# Up to _FEW entries are picked from a row as they come; more, after dealing it into piles by size.
_FEW, _PILES = 12, 128
# A float's bits are nearly its logarithm. Without this many, they give 32 piles for each halving.
_PILE_BITS = 18


def vectorise(tokens: Tokens, frequencies: Frequencies, count: int = TERMS_KEPT) -> csr_array:
    """One row a document, heaviest term first. A document with no tokens gets an empty row."""
    holders, size = frequencies.document_counts, len(frequencies.kinds)
    one_in = (frequencies.document_total + UNSEEN_DOCUMENTS) / (holders + 0.5)
    worth = (np.log(np.maximum(one_in, COMMONEST)) ** RARITY_POWER).astype(np.float32)
    worth[holders == 1] *= LONE_TERM
    worth[frequencies.kinds == Kind.NUMBER] *= NUMBER
    weights = tokens.weights * worth[tokens.term_ids]
    vectors = csr_array((weights, tokens.term_ids, tokens.starts.astype(np.int32)), shape=(len(tokens), size))
    return unit_rows(heaviest(vectors, count))


def emphasise(tokens: Tokens) -> Tokens:
    """Raise the terms that these documents tend to repeat."""
    repetition = (np.bincount(tokens.term_ids, tokens.counts) + 1) / (np.bincount(tokens.term_ids) + 1)
    factors = (repetition**REPETITION_POWER).astype(np.float32)
    return replace(tokens, weights=tokens.weights * factors[tokens.term_ids])


def heaviest(matrix: csr_array, count: int) -> csr_array:
    """Each row's `count` largest entries, largest first."""
    starts = np.concatenate([[0], np.cumsum(np.minimum(np.diff(matrix.indptr), count))]).astype(np.int32)
    columns, values = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    entries, longest = arrays(matrix), np.diff(matrix.indptr).max(initial=0)

    def select(first: int, end: int) -> None:
        order, piles, ends = (np.empty(size, np.uint32) for size in (longest, longest, _PILES + 1))
        _select(*entries, starts, columns, values, order, piles, ends, first, end)

    in_spans(select, matrix.indptr)
    return csr_array((values, columns, starts), shape=matrix.shape)


def unit_rows(matrix: csr_array) -> csr_array:
    rows = entry_rows(matrix)
    lengths = np.sqrt(np.bincount(rows, matrix.data**2, matrix.shape[0])).astype(np.float32)
    return csr_array((matrix.data / lengths[rows], matrix.indices, matrix.indptr), shape=matrix.shape)


def entry_rows(matrix: csr_array) -> NDArray[np.int32]:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def only(matrix: csr_array, is_kept: NDArray[np.bool_]) -> csr_array:
    """The matrix with only these of its entries."""
    kept = np.flatnonzero(is_kept)
    starts = np.searchsorted(kept, matrix.indptr).astype(matrix.indices.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)


def arrays(matrix: csr_array) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.float32]]:
    """Always in these types, so that each kernel is compiled once, and tests no index for being negative."""
    return (
        matrix.indptr.astype(np.uint32),
        np.require(matrix.indices, np.int32, ("C", "W")).view(np.uint32),
        np.require(matrix.data, np.float32, ("C", "W")),
    )


@njit(cache=True, nogil=True, inline="always")
def offer(
    columns: NDArray, values: NDArray, first: int, filled: int, end: int, column: int, value: float
) -> int:
    """Insert into the falling list in `first:filled`, which may grow to `end`. Gives its new end."""
    if filled == end:
        if value <= values[end - 1]:
            return filled
        filled -= 1
    at, one = np.uint64(filled), np.uint64(1)
    while at > np.uint64(first) and values[at - one] < value:
        columns[at], values[at] = columns[at - one], values[at - one]
        at -= one
    columns[at], values[at] = column, value
    return filled + 1


@njit(cache=True, nogil=True)
def _select(
    starts: NDArray,
    columns: NDArray,
    values: NDArray,
    new_starts: NDArray,
    kept: NDArray,
    sizes: NDArray,
    order: NDArray,
    piles: NDArray,
    ends: NDArray,
    first_row: int,
    end_row: int,
) -> None:
    """Offer each row's entries. That is quick if they come nearly in order, so they are dealt first."""
    for row in range(first_row, end_row):
        own_columns, own = columns[starts[row] : starts[row + 1]], values[starts[row] : starts[row + 1]]
        first = filled = new_starts[row]
        end = new_starts[row + 1]
        if end - first <= _FEW:
            for entry in range(len(own)):
                filled = offer(kept, sizes, first, filled, end, own_columns[entry], own[entry])
            continue
        bits = own.view(np.int32)
        top = bits[0]
        for entry in range(len(own)):
            top = max(top, bits[entry])
        for pile in range(len(ends)):
            ends[pile] = 0
        for entry in range(len(own)):
            piles[entry] = min((top - bits[entry]) >> _PILE_BITS, _PILES - 1)
            ends[piles[entry] + 1] += 1
        for pile in range(_PILES):
            ends[pile + 1] += ends[pile]
        for entry in range(len(own)):
            order[ends[piles[entry]]] = entry
            ends[piles[entry]] += 1
        for entry in order[: len(own)]:
            filled = offer(kept, sizes, first, filled, end, own_columns[entry], own[entry])
