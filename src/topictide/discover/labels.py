"""Labels: arrays that put each row in a group, numbered from 0."""

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.int64]
# The label of a row that is in no group yet.
UNPLACED = -1


def renumber(labels: NDArray[np.integer]) -> Labels:
    """The same groups, numbered with no gaps."""
    return np.unique(labels, return_inverse=True)[1].astype(np.int64)


def group_sizes(*labellings: Labels) -> NDArray[np.int64]:
    """For each row, how many rows (itself too) share all of these labels with it."""
    cells = np.zeros(len(labellings[0]), np.int64)
    for labels in labellings:
        cells = cells * (labels.max(initial=0) + 2) + labels + 1
    cells = renumber(cells)
    return np.bincount(cells)[cells]


def commonest(groups: Labels, values: Labels, size: int) -> Labels:
    """For each of `size` groups, its commonest value, the lowest of equals; -1 for none."""
    width = values.max(initial=0) + 1
    cells, counts = np.unique(groups * width + values, return_counts=True)
    ranked = cells[np.argsort(-counts, kind="stable")]
    found, firsts = np.unique(ranked // width, return_index=True)
    winners = np.full(size, -1, np.int64)
    winners[found] = ranked[firsts] % width
    return winners


def follow(targets: Labels) -> Labels:
    """Where each row ends if it goes to its target, and on to that row's target. There must be no cycle."""
    while not np.array_equal(further := targets[targets], targets):
        targets = further
    return targets


def components(size: int, left: Labels, right: Labels) -> Labels:
    """Connected components of the graph with these edges, each labelled by its lowest row."""
    labels = np.arange(size)
    while np.any(labels[left] != labels[right]):
        ends = labels[left], labels[right]
        np.minimum.at(labels, np.maximum(*ends), np.minimum(*ends))
        labels = follow(labels)
    return labels
