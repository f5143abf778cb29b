"""Groups that might be topics: the outcomes of neighbour votes, and unions of the topics that they left."""

import numpy as np
from scipy.sparse import csr_array

from topictide.discover.graph import Graph
from topictide.discover.labels import Labels, members, renumber
from topictide.discover.vote import vote
from topictide.sparse.vectors import entry_rows, heaviest, only

# Each vote hears a neighbour whose cosine passes this share of the two documents' best, and this floor.
# The first finds long stories, and the last single events; a level more costs time and gains nothing.
LEVELS = ((0.3, 0.05), (0.45, 0.08), (0.6, 0.08), (0.7, 0.1), (0.8, 0.3))
# A rewrite of a document says nothing of how alike the others of its topic are.
REWRITE = 0.8
# Reports further apart than this are a year's events, unless the loosest vote or a pairing joins them.
LONG_SILENCE_DAYS = 300
# The power of its prevalence by which a term is favoured to lead a group. More gathers whole categories.
COMMON_FIRST = 0.25
# The share of a group's outward links that makes it a satellite. Lower draws in unrelated groups.
LEAST_PULL = 0.25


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
        outcomes.append(vote(near))
    return outcomes[::-1]


def namesakes(graph: Graph, labels: Labels) -> Labels:
    """Join the groups that have the same leading term, as the many sides of one town's flood do."""
    sums = _sum_rows(graph.working.vectors, labels)
    sums.data *= (graph.prevalence**COMMON_FIRST)[sums.indices]
    return renumber(_strongest(sums, sums.shape[1] + np.arange(sums.shape[0]))[labels])


def satellites(graph: Graph, labels: Labels) -> Labels:
    """Join each group to a larger one that takes much of its links."""
    ties, sizes = _ties(graph.links, labels), np.bincount(labels)
    groups = entry_rows(ties)
    is_drawn = (sizes[ties.indices] > sizes[groups]) & (ties.data > LEAST_PULL * ties.sum(axis=1)[groups])
    centres = _strongest(only(ties, is_drawn), np.arange(len(sizes)))
    return renumber(centres[centres][labels])


def pairs(graph: Graph, links: csr_array, labels: Labels) -> Labels:
    """Join every two groups that are each other's closest by these links."""
    ties = _ties(links, labels)
    ties.data /= np.sqrt(np.bincount(labels, graph.volumes))[ties.indices]
    groups = np.arange(ties.shape[0])
    closest = _strongest(ties, groups)
    return renumber(np.where(closest[closest] == groups, np.minimum(closest, groups), groups)[labels])


def between(links: csr_array, labels: Labels) -> csr_array:
    """The links that join different groups."""
    return only(links, np.repeat(labels, np.diff(links.indptr)) != labels[links.indices])


def _ties(links: csr_array, labels: Labels) -> csr_array:
    """The links between each two groups, summed."""
    shape = len(labels), labels.max() + 1
    ties = _sum_rows(csr_array((links.data, labels[links.indices], links.indptr), shape=shape), labels)
    return only(ties, entry_rows(ties) != ties.indices)


def _sum_rows(matrix: csr_array, labels: Labels) -> csr_array:
    return csr_array((np.ones(len(labels), np.float32), *members(labels))) @ matrix


def _strongest(matrix: csr_array, otherwise: Labels) -> Labels:
    """The column of each row's largest entry."""
    top, columns = heaviest(matrix, 1), otherwise.copy()
    columns[entry_rows(top)] = top.indices
    return columns
