"""Tracking by a fixed query vector: the plain cosine tracker, and paper 5's refinements of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topictide.text.tokens import Frequencies, Tokens
from topictide.track.selectors import SELECTORS, tfidf
from topictide.track.similarities import Similarities
from topictide.track.tracker import Collection
from topictide.track.vectors import tfidf_vectors

# What each assisting selector adds to a term that it also picks. More trusts rarity over frequency.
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
