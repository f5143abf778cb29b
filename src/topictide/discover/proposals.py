"""Groups that might be topics: the outcomes of neighbour votes, and pairs of closely linked topics."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.discover.graph import Graph
from topictide.discover.labels import Labels, members, renumber
from topictide.discover.vectors import arrays, entry_rows, only
from topictide.discover.vote import vote

# Each vote hears a neighbour whose cosine passes this share of the two documents' best, and this floor.
# The first finds long stories, and the last single events; a level more costs time and gains nothing.
LEVELS = ((0.35, 0.06), (0.5, 0.1), (0.65, 0.1), (0.75, 0.35))
# A rewrite of a document says nothing of how alike the others of its topic are.
REWRITE = 0.8
# Reports further apart than this are a year's events, unless the loosest vote or a pairing joins them.
LONG_SILENCE_DAYS = 300
# Among topics this large a plain majority of neighbours is trustworthy; smaller ones would be swallowed.
LARGE = 12


def votes(graph: Graph) -> list[Labels]:
    """Ever stricter votes, each held within the groups of the one before. The strictest comes first."""
    near, days, size = graph.near, graph.working.days, len(graph.working)
    rows = entry_rows(near)
    best = np.full(size, 1e-3, np.float32)
    np.maximum.at(best, rows, np.where(near.data < REWRITE, near.data, 0))
    outcomes: list[Labels] = []
    for share, floor in LEVELS:
        is_heard = near.data > np.maximum(floor, share * np.sqrt(best[rows] * best[near.indices]))
        if outcomes:
            is_heard &= outcomes[-1][rows] == outcomes[-1][near.indices]
            is_heard &= ~(np.abs(days[rows] - days[near.indices]) > LONG_SILENCE_DAYS)
        near, rows = only(near, is_heard), rows[is_heard]
        outcomes.append(renumber(vote(near + near.T, np.arange(size), np.ones(size, bool))))
    return outcomes[::-1]


def revote(graph: Graph, labels: Labels) -> Labels:
    """Let the documents of large groups choose again among the large groups."""
    is_large = np.bincount(labels)[labels] >= LARGE
    links: csr_array = only(graph.links, is_large[graph.links.indices])
    return renumber(vote(links, labels, is_large))


def pairs(graph: Graph, labels: Labels) -> Labels:
    """Join every two groups that are each other's closest."""
    volumes = np.bincount(labels, graph.volumes)
    groups = np.arange(len(volumes))
    closest = groups.copy()
    _closest(*arrays(graph.links), labels, *members(labels), volumes, np.zeros(len(volumes)), closest)
    return renumber(np.where(closest[closest] == groups, np.minimum(closest, groups), groups)[labels])


@njit(cache=True, nogil=True)
def _closest(
    starts: NDArray,
    others: NDArray,
    weights: NDArray,
    labels: NDArray,
    rows: NDArray,
    group_starts: NDArray,
    volumes: NDArray,
    sums: NDArray,
    closest: NDArray,
) -> None:
    for group in range(len(volumes)):
        strongest = 0.0
        for member in range(group_starts[group], group_starts[group + 1]):
            for edge in range(starts[rows[member]], starts[rows[member] + 1]):
                other = labels[others[edge]]
                sums[other] += weights[edge]
                if other != group and sums[other] * sums[other] > strongest * volumes[other]:
                    closest[group], strongest = other, sums[other] * sums[other] / volumes[other]
        for member in range(group_starts[group], group_starts[group + 1]):
            for edge in range(starts[rows[member]], starts[rows[member] + 1]):
                sums[labels[others[edge]]] = 0
