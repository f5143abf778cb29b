"""An inverted index that grows while documents arrive. Each Single-Pass method keeps its topics in one."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.sparse.vectors import arrays


class Postings(NamedTuple):
    """The documents' vectors, and for each term the holders so far: documents, or sums of documents."""

    starts: NDArray[np.uint32]
    terms: NDArray[np.uint32]
    weights: NDArray[np.float32]
    firsts: NDArray[np.int64]  # A term's postings are `firsts[term]:ends[term]` of the next two.
    holders: NDArray[np.int32]
    held: NDArray[np.float32]
    ends: NDArray[np.int64]
    products: NDArray[np.float32]  # By holder: its product with the document that was last compared.
    met: NDArray[np.int32]


def empty_postings(vectors: csr_array) -> Postings:
    """With room for every row."""
    counts = np.bincount(vectors.indices, minlength=vectors.shape[1]).astype(np.int64)
    firsts, size = counts.cumsum() - counts, vectors.shape[0] + 1
    room = np.zeros(vectors.nnz, np.int32), np.zeros(vectors.nnz, np.float32)
    work = np.zeros(size, np.float32), np.zeros(size, np.int32)
    return Postings(*arrays(vectors), firsts, *room, firsts.copy(), *work)


@njit(cache=True, nogil=True)
def compare(index: Postings, row: int) -> NDArray[np.int32]:
    """The holders that share a term with a row. The caller reads their `products`, and then zeroes them."""
    products, holders, held, met = index.products, index.holders, index.held, index.met
    count = 0
    for entry in range(index.starts[row], index.starts[row + 1]):
        term, weight = index.terms[entry], index.weights[entry]
        for posting in range(index.firsts[term], index.ends[term]):
            holder = holders[posting]
            if products[holder] == 0 and weight * held[posting] > 0:
                met[count] = holder
                count += 1
            products[holder] += weight * held[posting]
    return met[:count]


@njit(cache=True, nogil=True)
def product(index: Postings, row: int, holder: int) -> float:
    """Of a row with one holder."""
    total = 0.0
    for entry in range(index.starts[row], index.starts[row + 1]):
        term = index.terms[entry]
        posting = _find(index.holders, index.firsts[term], index.ends[term], holder)
        total += index.weights[entry] * index.held[posting]
    return total


@njit(cache=True, nogil=True)
def add(index: Postings, row: int, holder: int) -> None:
    """Add a row's vector to a holder's. A holder is numbered as its first row, which needs no search."""
    for entry in range(index.starts[row], index.starts[row + 1]):
        term = index.terms[entry]
        end = index.ends[term]
        posting = end if holder == row else _find(index.holders, index.firsts[term], end, holder)
        index.holders[posting] = holder
        index.held[posting] += index.weights[entry]
        index.ends[term] = max(end, posting + 1)


@njit(cache=True, nogil=True)
def _find(holders: NDArray, first: int, end: int, holder: int) -> int:
    """The holder's posting, else the empty one at `end`. Recent holders are the likeliest."""
    for posting in range(end - 1, first - 1, -1):
        if holders[posting] == holder:
            return posting
    return end
