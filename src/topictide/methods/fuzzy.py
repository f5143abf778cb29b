"""Fuzzy C-means, plain and with paper 4's term association and guided starts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.errors import InputError
from topictide.methods.association import enrich, relate
from topictide.methods.method import Clustering, Corpus
from topictide.methods.starts import Centres, Partition, far_apart, partition, random_centres
from topictide.sparse.vectors import unit_rows

# Higher is softer. Texts are all nearly equally far apart, so at the paper's 2 every centre drifts to the
# mean of all documents and every membership to 1 / c.
FUZZIFIER = 1.1
# Iteration ends when no membership moves by more than this. Lower takes longer, and seldom moves a document.
TOLERANCE, MOST_ITERATIONS = 0.001, 100
# Documents times centres. A few tables of this size are held at once.
MOST_MEMBERSHIPS = 50_000_000


@dataclass(frozen=True)
class FuzzyCMeans:
    """Bezdek's fuzzy C-means on unit vectors, started from random documents."""

    topic_count: int | None = None
    fuzzifier: float = FUZZIFIER
    seed: int = 0

    def cluster(self, corpus: Corpus) -> Clustering:
        return partition(corpus, self.topic_count, self._divide)

    def _divide(self, vectors: csr_array, count: int) -> Partition:
        _check_size(vectors, count)
        return _iterate(vectors, random_centres(vectors, count, self.seed), self.fuzzifier)


@dataclass(frozen=True)
class AssociationFuzzyCMeans:
    """Adds related terms to each document, so that short posts with no word in common can still be close."""

    topic_count: int | None = None
    fuzzifier: float = FUZZIFIER
    # The share of a relation that comes from sharing documents. The rest comes from sharing related terms.
    alpha: float = 0.5
    # Terms related this much must be in one topic, and others cannot be. Lower makes the groups larger.
    must_link: float = 0.3

    def cluster(self, corpus: Corpus) -> Clustering:
        return partition(corpus, self.topic_count, self._divide)

    def _divide(self, vectors: csr_array, count: int) -> Partition:
        _check_size(vectors, count)
        relations = relate(vectors, self.alpha)
        enriched = enrich(vectors, relations)
        return _iterate(enriched, self._guided_centres(vectors, enriched, relations, count), self.fuzzifier)

    def _guided_centres(
        self, vectors: csr_array, enriched: csr_array, relations: csr_array, count: int
    ) -> Centres:
        """First centres: the mean documents of frequent terms with many must-links, and none between them."""
        by_term = (vectors > 0).astype(np.float32).T.tocsr()
        sizes = by_term.sum(axis=1)
        links = relations >= self.must_link
        links = (links + links.T).astype(np.float32)

        def closeness(term: int) -> NDArray[np.float32]:
            """1 for a term that must link to this one; else how like this one's documents its own are."""
            likeness = by_term @ (enriched @ unit_rows(by_term[[term]] @ enriched).toarray()[0]) / sizes
            return np.maximum(likeness / likeness[term], links[[term]].toarray()[0])

        terms = far_apart(sizes * (1 + links.sum(axis=1)), min(count, len(sizes)), closeness)
        return (by_term[terms] @ enriched).toarray() / sizes[terms, None]


def _check_size(vectors: csr_array, count: int) -> None:
    if vectors.shape[0] * count > MOST_MEMBERSHIPS:
        raise InputError(
            f"{vectors.shape[0]:,} documents in {count:,} fuzzy topics need over {MOST_MEMBERSHIPS:,}"
            " memberships; take fewer documents, or give fewer --topics"
        )


def _iterate(vectors: csr_array, centres: Centres, fuzzifier: float) -> Partition:
    if not fuzzifier > 1:
        raise InputError(f"the fuzzifier is {fuzzifier}; give one above 1")
    memberships = _memberships(vectors, centres, fuzzifier)
    iterations, change = 0, 1.0
    while change > TOLERANCE and iterations < MOST_ITERATIONS:
        weights = memberships**fuzzifier
        centres = (vectors.T @ weights / np.maximum(weights.sum(axis=0), np.finfo(np.float32).tiny)).T
        before, memberships = memberships, _memberships(vectors, centres, fuzzifier)
        iterations, change = iterations + 1, np.abs(memberships - before).max()
    return Partition(memberships.argmax(axis=1), iterations, memberships)


def _memberships(vectors: csr_array, centres: Centres, fuzzifier: float) -> NDArray[np.float32]:
    # Squared distances from unit vectors; the floor is their rounding error.
    distances = np.maximum(1 - 2 * (vectors @ centres.T) + (centres**2).sum(axis=1), 1e-6)
    shares = (distances.min(axis=1, keepdims=True) / distances) ** (1 / (fuzzifier - 1))
    return (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32)
