"""The product's own discovery, as one of the methods that can be compared."""

from dataclasses import dataclass

import numpy as np

from topictide.discover.at_once import discover_labels
from topictide.discover.neighbour_vote import NeighbourVote
from topictide.methods.method import Clustering, Corpus, by_size


@dataclass(frozen=True)
class Vote:
    """What a first run finds when all the documents fit one batch."""

    granularity: str = "normal"

    def cluster(self, corpus: Corpus) -> Clustering:
        labels = np.zeros(len(corpus), np.int64)
        if len(corpus):
            timed, method = corpus.take(corpus.order), NeighbourVote(self.granularity)
            labels[corpus.order] = discover_labels(timed.tokens, timed.frequencies, timed.days, method)
        return Clustering(by_size(labels))
