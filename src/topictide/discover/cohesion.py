"""How the documents of each group hold together, at a cost linear in the documents."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from topictide.discover.graph import Graph
from topictide.discover.labels import Labels, members
from topictide.sparse.spans import in_spans
from topictide.sparse.vectors import TERMS_KEPT, arrays


@dataclass(frozen=True)
class Cohesion:
    """For each document, against the sum of its group's vectors, its own among them."""

    likeness: NDArray[np.float64]  # The product of the two: its cosines to the group's documents, summed.
    by_names: NDArray[np.float64]  # The part of that which names bring.
    peak: NDArray[np.float64]  # The sum's largest weight among its terms.
    inside: NDArray[np.float64]  # Its links that stay in the group.


def cohesion(graph: Graph, rows: NDArray[np.int64], labels: Labels) -> Cohesion:
    """Of these rows, which `labels` group."""
    working = graph.working
    order, starts = members(labels)
    groups = np.full(len(working), -1, np.int32)
    groups[rows] = labels
    found = np.zeros((4, len(working)))
    known = *arrays(working.vectors), working.is_name, *arrays(graph.links)
    grouped = groups, rows[order], starts

    def measure(first: int, end: int) -> None:
        _measure(*known, *grouped, np.zeros(len(working.is_name), np.float32), found, first, end)

    in_spans(measure, starts, TERMS_KEPT)
    return Cohesion(*found[:, rows])


@njit(cache=True, nogil=True)
def _measure(
    starts: NDArray,
    terms: NDArray,
    weights: NDArray,
    is_name: NDArray,
    link_starts: NDArray,
    others: NDArray,
    links: NDArray,
    groups: NDArray,
    rows: NDArray,
    group_starts: NDArray,
    sums: NDArray,
    found: NDArray,
    first_group: int,
    end_group: int,
) -> None:
    for group in range(first_group, end_group):
        group_rows = rows[group_starts[group] : group_starts[group + 1]]
        for row in group_rows:
            for entry in range(starts[row], starts[row + 1]):
                sums[terms[entry]] += weights[entry]
        for row in group_rows:
            likeness = by_names = peak = inside = 0.0
            for entry in range(starts[row], starts[row + 1]):
                term = terms[entry]
                part = sums[term] * weights[entry]
                likeness += part
                by_names += part * is_name[term]
                peak = max(peak, sums[term])
            for edge in range(link_starts[row], link_starts[row + 1]):
                inside += links[edge] * (groups[others[edge]] == group)
            found[0, row], found[1, row], found[2, row], found[3, row] = likeness, by_names, peak, inside
        for row in group_rows:
            for entry in range(starts[row], starts[row + 1]):
                sums[terms[entry]] = 0
