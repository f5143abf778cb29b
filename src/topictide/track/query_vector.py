"""Paper 5's tracker, which compares documents with a fixed query vector, and the plain cosine tracker.

A selector picks the query's terms from the samples. Fusion raises those that CHI, MI and IG also pick. The
double filter sets the cosine against three other similarities, which are our choice: Dice and Jaccard in
their dot-product forms only restate the cosine of unit vectors.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array
from scipy.special import rel_entr

from topictide.text.tokens import Frequencies, Place, Tokens
from topictide.track.tracker import Collection, idf, unit_vectors

# A score for each of the samples' distinct terms, in the order of their ids.
Selector = Callable[[Tokens, Frequencies], NDArray[np.float64]]

# The paper's values for a capital initial, and for first appearing in the first third.
CAPITAL_FACTOR = 1.5
LOCATION_FACTOR = 1.5
# What each assisting selector adds to a term that it also picks. More trusts IDF over term frequency.
FUSION_STEP = 0.5
ASSISTANTS = ("chi", "mi", "ig")


@dataclass(frozen=True)
class QueryVectorTracker:
    """Selects terms from the samples, and compares each document with them. The defaults are the full paper.

    `QueryVectorTracker(selector="tfidf", term_count=20, fusion=False, double_filter=False)` is its baseline.
    """

    selector: str = "caploc"
    term_count: int | None = 50  # None keeps every term.
    fusion: bool = True
    double_filter: bool = True
    threshold: float = 0.1

    def query(
        self, samples: Tokens, frequencies: Frequencies
    ) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
        """The selected terms' ids, best first, and their weights as a unit vector."""
        weights = tfidf(samples, frequencies)

        def picks(selector: str) -> NDArray[np.intp]:
            # With one sample, CHI, MI and IG tie on all equally rare terms.
            return np.lexsort((-weights, -SELECTORS[selector](samples, frequencies)))[: self.term_count]

        chosen = picks(self.selector)
        votes = sum(np.isin(chosen, picks(assistant)) for assistant in ASSISTANTS) if self.fusion else 0
        fused = weights[chosen] * (1 + FUSION_STEP * votes)
        return np.unique(samples.term_ids)[chosen], fused / (np.linalg.norm(fused) or 1)

    def scores(self, stories: Sequence[Tokens], collection: Collection) -> NDArray[np.float32]:
        similarities = Similarities(tfidf_vectors(collection.tokens, collection.frequencies))
        compare = similarities.double_filter if self.double_filter else similarities.cosine
        scores = np.zeros((len(collection.tokens), len(stories)), np.float32)
        for column, samples in enumerate(stories):
            scores[:, column] = compare(*self.query(samples, collection.frequencies))
        return scores


def cosine_tracker(threshold: float = 0.1) -> QueryVectorTracker:
    """The cosine of a document's TF-IDF vector with the samples' mean."""
    return QueryVectorTracker("tfidf", None, fusion=False, double_filter=False, threshold=threshold)


def tfidf_vectors(tokens: Tokens, frequencies: Frequencies) -> csr_array:
    """Log count times IDF, wherever a term stands. Entries are in the order of the tokens."""
    return unit_vectors(tokens, 1 + np.log(tokens.counts, dtype=np.float32), idf(frequencies))


def tfidf(samples: Tokens, frequencies: Frequencies) -> NDArray[np.float64]:
    """The mean TF-IDF weight in the samples."""
    return _mean_by_term(samples, tfidf_vectors(samples, frequencies).data)


def caploc(samples: Tokens, frequencies: Frequencies) -> NDArray[np.float64]:
    """TF-IDF, raised for capitals and for an early place. Names stand in where a script has no capitals."""
    capital = np.where(samples.places & Place.NAMED, CAPITAL_FACTOR, 1)
    location = np.where(samples.places & Place.FIRST_THIRD, LOCATION_FACTOR, 1)
    return _mean_by_term(samples, tfidf_vectors(samples, frequencies).data * capital * location)


def chi_square(samples: Tokens, frequencies: Frequencies) -> NDArray[np.float64]:
    observed, expected = _contingency(samples, frequencies)
    return ((observed - expected) ** 2 / np.maximum(expected, np.finfo(float).tiny)).sum(axis=(0, 1))


def mutual_information(samples: Tokens, frequencies: Frequencies) -> NDArray[np.float64]:
    observed, expected = _contingency(samples, frequencies)
    return np.log(observed[0, 0] / expected[0, 0])


def information_gain(samples: Tokens, frequencies: Frequencies) -> NDArray[np.float64]:
    observed, expected = _contingency(samples, frequencies)
    return rel_entr(observed, expected).sum(axis=(0, 1)) / observed.sum(axis=(0, 1))


SELECTORS: dict[str, Selector] = {
    "tfidf": tfidf,
    "caploc": caploc,
    "chi": chi_square,
    "mi": mutual_information,
    "ig": information_gain,
}


def _mean_by_term(samples: Tokens, weights: NDArray[np.floating]) -> NDArray[np.float64]:
    _, terms = np.unique(samples.term_ids, return_inverse=True)
    return np.bincount(terms, weights) / np.float64(max(len(samples), 1))


def _contingency(
    samples: Tokens, frequencies: Frequencies
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Documents by (holds the term or not, is a sample or not, term): as counted, and if independent."""
    term_ids, in_samples = np.unique(samples.term_ids, return_counts=True)
    in_others = np.maximum(frequencies.document_counts[term_ids] - in_samples, 0)
    others = np.maximum(frequencies.document_total - len(samples), in_others)
    observed = np.array([[in_samples, in_others], [len(samples) - in_samples, others - in_others]], float)
    expected = observed.sum(axis=0, keepdims=True) * observed.sum(axis=1, keepdims=True)
    return observed, expected / observed.sum(axis=(0, 1))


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
