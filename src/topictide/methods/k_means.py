"""K-means on unit vectors (paper 2). scikit-learn iterates; the first centres are chosen here."""

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import csr_array
from sklearn import cluster
from sklearn.exceptions import ConvergenceWarning

from topictide.methods.method import Clustering, Corpus
from topictide.methods.starts import Partition, dense_centres, partition, random_centres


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
