"""The neighbour vote: each document takes the label that its neighbours hold most."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.discover.labels import Labels, renumber
from topictide.sparse.vectors import arrays

# Nearly all votes settle in five rounds; the limit ends the rare one that swings for ever.
MOST_ROUNDS = 20


def vote(near: csr_array) -> Labels:
    """Every row starts alone, and changes label until none wants to. A neighbour is heard both ways."""
    size = near.shape[0]
    labels = np.arange(size, dtype=np.uint32)
    _vote(*arrays(near + near.T), labels, np.ones(size, bool), np.zeros(size))
    return renumber(labels)


@njit(cache=True, nogil=True)
def _vote(
    starts: NDArray, others: NDArray, weights: NDArray, labels: NDArray, has_news: NDArray, votes: NDArray
) -> None:
    for _ in range(MOST_ROUNDS):
        for row in range(len(labels)):
            if not has_news[row]:
                continue
            for edge in range(starts[row], starts[row + 1]):
                votes[labels[others[edge]]] += weights[edge]
            former = labels[row]
            most, has_news[row] = votes[former], False
            for edge in range(starts[row], starts[row + 1]):
                label = labels[others[edge]]
                if votes[label] > most:
                    labels[row], most = label, votes[label]
                votes[label] = 0
            if labels[row] != former:
                for edge in range(starts[row], starts[row + 1]):
                    has_news[others[edge]] = True
