"""Single-Pass: in time order, each document joins the most similar topic or starts a new one."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from topictide.methods.method import Clustering, Corpus, by_size
from topictide.methods.postings import Postings, add, compare, empty_postings


@dataclass(frozen=True)
class CentroidSinglePass:
    """A topic is the mean of its documents' vectors (paper 2)."""

    # The cosine to pass. Lower suits long stories and short posts, and higher single events.
    threshold: float = 0.15

    def cluster(self, corpus: Corpus) -> Clustering:
        index = empty_postings(corpus.vectors)
        return Clustering(by_size(_by_centroid(index, corpus.order, float(self.threshold))))


@dataclass(frozen=True)
class NearestSinglePass:
    """A document goes where the most similar earlier document went (papers 1 and 3).

    It meets every earlier document with which it shares a term, so its time grows with the square of a topic.
    """

    threshold: float = 0.2

    def cluster(self, corpus: Corpus) -> Clustering:
        index = empty_postings(corpus.vectors)
        return Clustering(by_size(_by_nearest(index, corpus.order, float(self.threshold))))


@njit(cache=True, nogil=True)
def _by_centroid(index: Postings, order: NDArray, threshold: float) -> NDArray:
    topics = np.arange(len(order))
    lengths = np.ones(len(order))  # Of each topic's summed vectors.
    for row in order:
        topic, product = _most_similar(index, row, lengths, threshold)
        if topic != row:
            topics[row] = topic
            lengths[topic] = np.sqrt(lengths[topic] ** 2 + 2 * product + 1)
        add(index, row, topic)
    return topics


@njit(cache=True, nogil=True)
def _by_nearest(index: Postings, order: NDArray, threshold: float) -> NDArray:
    topics = np.arange(len(order))
    lengths = np.ones(len(order))
    for row in order:
        topics[row] = topics[_most_similar(index, row, lengths, threshold)[0]]
        add(index, row, row)
    return topics


@njit(cache=True, nogil=True)
def _most_similar(index: Postings, row: int, lengths: NDArray, threshold: float) -> tuple[int, float]:
    """The nearest indexed vector if it is above the threshold, else the row itself; and their product."""
    best, best_cosine = row, threshold
    for vector_id in compare(index, row):
        cosine = index.products[vector_id] / lengths[vector_id]
        if cosine > best_cosine:
            best, best_cosine = vector_id, cosine
        index.products[vector_id] = 0
    return best, best_cosine * lengths[best]
