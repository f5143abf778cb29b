"""Similarity functions that err in different ways, and the double filter that sets them against each other.

Dice and Jaccard in their dot-product forms only restate the cosine of unit vectors, so they are not here.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array


class Similarities:
    """Compares queries with a fixed set of unit vectors, touching only the query's terms."""

    def __init__(self, documents: csr_array) -> None:
        self._by_term: csc_array = documents.tocsc()
        self._sums = documents.sum(axis=1)

    def cosine(self, term_ids: NDArray[np.integer], weights: NDArray[np.floating]) -> NDArray[np.floating]:
        return self._by_term[:, term_ids] @ weights

    def hellinger(self, term_ids: NDArray[np.integer], weights: NDArray[np.floating]) -> NDArray[np.floating]:
        """The overlap of the two as distributions, in which one heavy term counts for less."""
        shared = self._by_term[:, term_ids].sqrt() @ np.sqrt(weights)
        return _ratio(shared, np.sqrt(self._sums * weights.sum()))

    def jaccard(self, term_ids: NDArray[np.integer], weights: NDArray[np.floating]) -> NDArray[np.floating]:
        """The sum of the smaller weights over the sum of the larger."""
        smaller = self._by_term[:, term_ids]
        smaller.data = np.minimum(smaller.data, np.repeat(weights, np.diff(smaller.indptr)))
        shared = smaller.sum(axis=1)
        return _ratio(shared, self._sums + weights.sum() - shared)

    def coverage(self, term_ids: NDArray[np.integer], weights: NDArray[np.floating]) -> NDArray[np.floating]:
        """The share of the query's weight whose terms the document holds, however long it is."""
        return _ratio(self._by_term[:, term_ids].sign() @ weights, weights.sum())

    def double_filter(
        self, term_ids: NDArray[np.integer], weights: NDArray[np.floating]
    ) -> NDArray[np.floating]:
        """The highest threshold at which a document passes the cosine test and wins two of three votes.

        A voter approves as many documents as pass the cosine test, so it needs no threshold of its own.
        """
        cosines = self.cosine(term_ids, weights)
        scale = np.sort(cosines)
        voters = (self.hellinger, self.jaccard, self.coverage)
        votes = [_on_scale(voter(term_ids, weights), scale) for voter in voters]
        return np.minimum(cosines, np.median(votes, axis=0))


def _ratio(part: NDArray[np.floating], whole: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)


def _on_scale(values: NDArray[np.floating], scale: NDArray[np.floating]) -> NDArray[np.floating]:
    """Give the k-th highest value the k-th highest of the sorted scale. Equal values share the higher."""
    return scale[np.searchsorted(np.sort(values), values, side="right") - 1]
