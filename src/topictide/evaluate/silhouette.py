"""How well topics are set apart, judged without labels."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

# The mean is taken over a fixed sample of this many documents, each compared with all. More is steadier.
SAMPLE, BLOCK = 3_000, 200
# In the shrunk silhouette, every topic has this many more members that resemble nothing.
# More favours larger topics.
STRANGERS = 5


def silhouette(vectors: csr_array, topics: NDArray[np.integer], strangers: int = 0) -> float:
    """Rousseeuw's mean silhouette by cosine distance, from -1 to 1. `vectors` are unit or empty rows.

    A document alone in its topic scores 0, as does a single topic of everything.
    """
    _, topics, sizes = np.unique(topics, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return 0.0
    members = csr_array((np.ones(len(topics), np.float32), (np.arange(len(topics)), topics)))
    sums = vectors.T.tocsr() @ members
    sample = np.random.default_rng(0).permutation(len(topics))[:SAMPLE]
    rows = sample[sizes[topics[sample]] > 1]
    total = 0.0
    for start in range(0, len(rows), BLOCK):
        block, own = vectors[rows[start : start + BLOCK]], topics[rows[start : start + BLOCK]]
        cosines, at_home = (block @ sums).toarray(), (np.arange(len(own)), own)
        inside = (cosines[at_home] - (np.diff(block.indptr) > 0)) / (sizes[own] - 1 + strangers)
        cosines[at_home] = 0
        outside = (cosines / (sizes + strangers)).max(axis=1)
        # The floor is rounding error, between copies that lie in two topics.
        total += ((inside - outside) / np.maximum(1 - np.minimum(inside, outside), 1e-3)).sum()
    return float(total / len(sample))


def shrunk_silhouette(vectors: csr_array, topics: NDArray[np.integer]) -> float:
    """The silhouette for choosing a setting.

    The plain one rewards pairs of near-copies among topics of one, and so peaks where almost every document
    is its own topic. Here a small topic's likeness counts for less, as a home and as a rival.
    """
    return silhouette(vectors, topics, STRANGERS)
