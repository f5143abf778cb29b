"""Paper 4's term association, from co-occurrence and mutual information. Every table here is sparse."""

from collections.abc import Callable

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from topictide.sparse.vectors import arrays, entry_rows, top_k, unit_rows

# Each term keeps this many relations, and each document this many terms once it has gained the related ones.
# More smooths further, and costs time and memory in proportion.
RELATED_TERMS, ENRICHED_TERMS = 200, 300
# The entries of a term's vector of mutual information.
CONTEXT_TERMS = 200
# Rows multiplied at once. It bounds memory, since a product is pruned before the next is made.
BLOCK = 500


def relate(vectors: csr_array, alpha: float) -> csr_array:
    """Terms by terms, from 0 to 1: `alpha` of the relation within documents, and the rest between them."""
    within = within_documents(vectors)
    return top_k(alpha * within + (1 - alpha) * between_documents(within), RELATED_TERMS)


def within_documents(vectors: csr_array) -> csr_array:
    """For terms that share a document, the cosine of their vectors of mutual information."""
    holds = (vectors > 0).astype(np.float32)
    held, counts = holds.T.tocsr(), holds.sum(axis=0)

    def information(rows: slice) -> csr_array:
        # Weighted by the count, since two rare terms that met once would otherwise score highest.
        together = held[rows] @ holds
        expected = counts[rows][entry_rows(together)] * counts[together.indices] / holds.shape[0]
        together.data = together.data * np.log(np.maximum(together.data / expected, 1))
        together.eliminate_zeros()
        return together

    contexts = unit_rows(_in_blocks(information, len(counts), CONTEXT_TERMS))
    by_context = contexts.T.tocsr()

    def cosines(rows: slice) -> csr_array:
        found = (contexts[rows] @ by_context) * (held[rows] @ holds > 0)
        found.data[found.indices == entry_rows(found) + rows.start] = 0
        found.eliminate_zeros()
        return found

    return _in_blocks(cosines, len(counts), RELATED_TERMS)


def between_documents(within: csr_array) -> csr_array:
    """Over each term related to both, the sum of the weaker of the two relations; the highest sum is 1."""
    by_shared = arrays(within.T.tocsr())

    def sums(rows: slice) -> csr_array:
        block = within[rows]
        totals = np.zeros(block.shape, np.float32)
        _sum_weaker(*arrays(block), *by_shared, totals)
        np.fill_diagonal(totals[:, rows], 0)
        return csr_array(totals)

    between = _in_blocks(sums, within.shape[0], RELATED_TERMS)
    return between / between.data.max() if between.nnz else between


def enrich(vectors: csr_array, relations: csr_array) -> csr_array:
    """Unit vectors in which each term has also lent its weight to the terms related to it."""
    return unit_rows(
        _in_blocks(lambda rows: vectors[rows] + vectors[rows] @ relations, vectors.shape[0], ENRICHED_TERMS)
    )


def _in_blocks(compute: Callable[[slice], csr_array], size: int, kept: int) -> csr_array:
    blocks = (slice(start, min(start + BLOCK, size)) for start in range(0, size, BLOCK))
    return vstack([top_k(compute(rows), kept) for rows in blocks], format="csr")


@njit(cache=True, nogil=True)
def _sum_weaker(
    starts: NDArray,
    shared: NDArray,
    relations: NDArray,
    shared_starts: NDArray,
    others: NDArray,
    other_relations: NDArray,
    totals: NDArray,
) -> None:
    for row in range(len(starts) - 1):
        for entry in range(starts[row], starts[row + 1]):
            for at in range(shared_starts[shared[entry]], shared_starts[shared[entry] + 1]):
                totals[row, others[at]] += min(relations[entry], other_relations[at])
