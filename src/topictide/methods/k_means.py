"""K-means on unit vectors (paper 2), and the rows, terms and first centres that fuzzy C-means shares.

scikit-learn iterates; the first centres are chosen here.
"""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn import cluster
from sklearn.exceptions import ConvergenceWarning

from topictide.errors import InputError
from topictide.methods.method import Clustering, Corpus, by_size
from topictide.sparse.neighbours import nearest
from topictide.sparse.vectors import unit_rows

# Centres are dense, so only this many of the most widespread terms are kept. More helps small topics.
MOST_TERMS = 10_000
MOST_TOPICS = 2_000
# Density is summed over this many neighbours. More draws the centres toward the largest topics.
NEIGHBOURS = 10

Centres = NDArray[np.float32]


@dataclass(frozen=True)
class Partition:
    """The result for the rows that could be compared: a label each, or a column of memberships each."""

    labels: NDArray[np.integer]
    iterations: int
    memberships: NDArray[np.float32] | None = None


def partition(
    corpus: Corpus, topic_count: int | None, divide: Callable[[csr_array, int], Partition]
) -> Clustering:
    """Divide the documents that share a term with another. Each of the rest is a topic of its own.

    Without a count, the rule of thumb sqrt(n / 2) gives one.
    """
    topic_count = math.ceil(math.sqrt(len(corpus) / 2)) if topic_count is None else topic_count
    if len(corpus) and not 1 <= topic_count <= MOST_TOPICS:
        raise InputError(f"cannot make {topic_count:,} centres; give --topics from 1 to {MOST_TOPICS:,}")
    counts = np.bincount(corpus.vectors.indices, minlength=corpus.vectors.shape[1])
    terms = np.argsort(-counts, kind="stable")[: min(MOST_TERMS, np.count_nonzero(counts > 1))]
    vectors = corpus.vectors[corpus.order][:, terms]
    is_comparable = np.diff(vectors.indptr) > 0
    rows = corpus.order[is_comparable]
    labels = MOST_TOPICS + np.arange(len(corpus))
    if not len(rows):
        return Clustering(by_size(labels), iterations=0)
    found = divide(unit_rows(vectors[is_comparable]), min(topic_count, len(rows)))
    labels[rows] = by_size(found.labels)
    if found.memberships is None:
        return Clustering(by_size(labels), iterations=found.iterations)
    sizes = np.bincount(found.labels, minlength=found.memberships.shape[1])
    memberships = np.zeros((len(corpus), len(sizes)), np.float32)
    memberships[rows] = found.memberships[:, np.argsort(-sizes, kind="stable")]
    # A centre that is nobody's nearest keeps its column, so lone documents are numbered after all centres.
    labels[labels >= MOST_TOPICS] = len(sizes) + np.arange(len(corpus) - len(rows))
    return Clustering(labels, memberships, found.iterations)


def random_centres(vectors: csr_array, count: int, seed: int) -> Centres:
    return vectors[np.random.default_rng(seed).choice(vectors.shape[0], count, replace=False)].toarray()


def dense_centres(vectors: csr_array, count: int) -> Centres:
    """Documents that have close neighbours and are far from each other, each averaged with its neighbours."""
    neighbours = nearest(vectors, NEIGHBOURS)
    densities, by_term = neighbours.sum(axis=1), vectors.T.tocsr()

    def sums(rows: list[int]) -> csr_array:
        return vectors[rows] + neighbours[rows] @ vectors

    rows = far_apart(densities, count, lambda row: (unit_rows(sums([row])) @ by_term).toarray()[0])
    return sums(rows).toarray() / (1 + densities[rows, None])


def far_apart(merits: NDArray, count: int, closeness: Callable[[int], NDArray]) -> list[int]:
    """Choose indices greedily by merit, discounted by their closeness (0 to 1) to those already chosen."""
    chosen: list[int] = []
    closest = np.zeros(len(merits))
    for _ in range(count):
        scores = merits * (1 - closest) ** 2
        scores[chosen] = -1
        chosen.append(int(scores.argmax()))
        closest = np.clip(closeness(chosen[-1]), closest, 1)
    return chosen


@dataclass(frozen=True)
class KMeans:
    topic_count: int | None = None
    starts: Literal["random", "density"] = "random"
    seed: int = 0

    def cluster(self, corpus: Corpus) -> Clustering:
        return partition(corpus, self.topic_count, self._divide)

    def _divide(self, vectors: csr_array, count: int) -> Partition:
        is_random = self.starts == "random"
        centres = random_centres(vectors, count, self.seed) if is_random else dense_centres(vectors, count)
        # scikit-learn takes no 64-bit indices.
        indices = (array.astype(np.int32) for array in (vectors.indices, vectors.indptr))
        with warnings.catch_warnings():
            # Copies can leave fewer distinct documents than centres, which merely gives fewer topics.
            warnings.simplefilter("ignore", ConvergenceWarning)
            model = cluster.KMeans(count, init=centres, n_init=1)
            model.fit(csr_array((vectors.data, *indices), shape=vectors.shape))
        return Partition(model.labels_, model.n_iter_)
