"""The neighbour vote: each document takes the label that its neighbours hold most."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.discover.vectors import arrays

# Nearly all votes settle in five rounds; the limit ends the rare one that swings for ever.
MOST_ROUNDS = 20


def vote(graph: csr_array, labels: NDArray[np.int64], is_free: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Let the free rows of a symmetric graph change label until none wants to."""
    held = labels.astype(np.uint32)
    _vote(*arrays(graph), held, is_free, is_free.copy(), np.zeros(labels.max(initial=0) + 1))
    return held.astype(np.int64)


@njit(cache=True, nogil=True)
def _vote(
    starts: NDArray,
    others: NDArray,
    weights: NDArray,
    labels: NDArray,
    is_free: NDArray,
    has_news: NDArray,
    votes: NDArray,
) -> None:
    for _ in range(MOST_ROUNDS):
        for row in range(len(labels)):
            if not (is_free[row] and has_news[row]):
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
