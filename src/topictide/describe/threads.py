"""The threads within topics: discovery's neighbour vote again, on what sets a topic's documents apart."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.discover.vote import vote
from topictide.sparse.neighbours import nearest
from topictide.sparse.vectors import entry_rows, unit_rows

# A topic with fewer distinct texts is quicker read than divided.
LEAST_TEXTS = 10
# A document votes with its nearest few, more in a larger topic. More neighbours give fewer, broader threads.
MOST_NEIGHBOURS = 8


def find_threads(vectors: csr_array, topics: NDArray[np.integer]) -> NDArray[np.int64]:
    """A thread, numbered from 0, for each row of a large topic; -1 for the other rows and for topic -1."""
    sizes = np.bincount(topics + 1)[topics + 1]
    rows = np.flatnonzero((topics >= 0) & (sizes >= LEAST_TEXTS))
    threads = np.full(len(topics), -1)
    if len(rows):
        graph = nearest(_within_topics(vectors[rows], topics[rows], sizes[rows]), MOST_NEIGHBOURS)
        owners = entry_rows(graph)
        graph.data[np.arange(graph.nnz) - graph.indptr[owners] >= np.sqrt(sizes[rows][owners]) / 1.6] = 0
        graph.eliminate_zeros()
        threads[rows] = vote(graph)
    return threads


def _within_topics(vectors: csr_array, topics: NDArray[np.integer], sizes: NDArray[np.integer]) -> csr_array:
    """Give each topic columns of its own, and weight a term by how rare it is in that topic."""
    rows = entry_rows(vectors)
    keys = topics[rows].astype(np.int64) << 32 | vectors.indices
    _, columns, holders = np.unique(keys, return_inverse=True, return_counts=True)
    rarity = np.log((sizes[rows] + 1) / holders[columns])
    weights = (vectors.data * np.sqrt(rarity)).astype(np.float32)
    return unit_rows(
        csr_array((weights, columns, vectors.indptr), shape=(vectors.shape[0], len(holders) + 1))
    )
