"""The product's own discovery, as one of the methods that can be compared."""

from dataclasses import dataclass

import numpy as np

from topictide.discover.clustering import find_topics
from topictide.discover.placing import first_working_set
from topictide.methods.method import Clustering, Corpus, by_size


@dataclass(frozen=True)
class Agglomerative:
    """What a first run finds when all the documents fit one batch."""

    granularity: str = "normal"

    def cluster(self, corpus: Corpus) -> Clustering:
        labels = np.zeros(len(corpus), np.int64)
        if len(corpus):
            timed = corpus.take(corpus.order)
            working, rows = first_working_set(timed.tokens, timed.frequencies, timed.days)
            labels[corpus.order] = find_topics(working, self.granularity)[rows]
        return Clustering(by_size(labels))
