"""What speaks for and against making one topic of the parts of a proposed group."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topictide.discover.cohesion import cohesion
from topictide.discover.graph import Graph
from topictide.discover.labels import NO_TOPIC, Labels, fellows, members, renumber
from topictide.discover.proposals import LONG_SILENCE_DAYS

Evidence = dict[str, NDArray[np.float64]]


@dataclass(frozen=True)
class Proposal:
    """The groups that would each join several of the present topics, which are their parts."""

    rows: NDArray[np.int64]
    groups: Labels
    parts: Labels

    @classmethod
    def of(cls, present: Labels, proposed: Labels) -> "Proposal":
        rows = np.flatnonzero(np.bincount(proposed)[proposed] > np.bincount(present)[present])
        return cls(rows, renumber(proposed[rows]), renumber(present[rows]))

    def total(self, values: NDArray[np.number]) -> NDArray[np.float64]:
        return np.bincount(self.groups, values).astype(np.float64)

    def across(self) -> NDArray[np.float64]:
        """Each group's ordered pairs of documents that lie in different parts."""
        return self.total(np.bincount(self.groups)[self.groups] - np.bincount(self.parts)[self.parts])


def weigh_up(graph: Graph, proposal: Proposal) -> Evidence:
    """One value a group under each name. The small addends keep the logarithms finite."""
    rows, total = proposal.rows, proposal.total
    whole, apart = cohesion(graph, rows, proposal.groups), cohesion(graph, rows, proposal.parts)
    size, across = np.bincount(proposal.groups), proposal.across()
    within = size * size - across
    likeness = total(whole.likeness) + 1e-9
    gained = np.maximum(total(whole.likeness - apart.likeness), 1e-6)
    by_names = np.clip(total(whole.by_names - apart.by_names) / gained, 0, 1)
    names, best = total(graph.name_shares[rows]) / size, total(graph.best[rows]) / size
    inside = total(whole.inside) / (total(graph.volumes[rows]) + 1e-9)
    peak = np.zeros(len(size))
    np.maximum.at(peak, proposal.groups, whole.peak)
    middle, square = (total(moment[rows]) / size for moment in graph.moments)
    return {
        "size": np.log(size),
        "parts": np.log(size * size / within),
        "pairs across": across / (size * size),
        "length": total(np.log1p(np.diff(graph.working.vectors.indptr)[rows])) / size,
        "best cosine": np.log(best),
        "cosine within": np.log(
            np.maximum(total(apart.likeness) - size + best, 0) / (within - size + 1) + 0.01
        ),
        "cosine across": np.log(gained / across + 0.01),
        "cosine across by words": np.log(gained * (1 - by_names) / across + 0.01),
        "names": names,
        "names shared": by_names,
        "names not shared": np.maximum(names - by_names, 0),
        "links inside": np.log((inside + 0.02) / (1.05 - inside)),
        "leading term": np.log(peak * peak / likeness + 0.02),
        "prevalence": np.log(total(whole.by_prevalence) / likeness + 2e-4),
        "spread in time": np.sqrt(np.clip(((square - middle**2) * 12 * size + 2) / (size + 1), 0, 1)),
    }


def precedent(graph: Graph, proposal: Proposal) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The shares of each group's pairs across parts that earlier runs put together, and that they kept apart."""
    topics = graph.working.topics[proposal.rows]
    is_held = (topics != NO_TOPIC).astype(np.int64)

    def share(labels: Labels) -> NDArray[np.float64]:
        pairs = fellows(proposal.groups, labels) - fellows(proposal.parts, labels)
        return proposal.total(pairs * is_held) / proposal.across()

    together = share(topics)
    return together, share(is_held) - together


def spans_silence(graph: Graph, proposal: Proposal) -> NDArray[np.bool_]:
    """Whether each group would bridge a long silence that none of its parts does."""
    days = graph.working.days[proposal.rows]

    def silences(labels: Labels) -> NDArray[np.float64]:
        order, _ = members(labels)
        ends = np.zeros(len(labels))
        ends[order[1:]] = (np.diff(days[order]) > LONG_SILENCE_DAYS) & (np.diff(labels[order]) == 0)
        return proposal.total(ends)

    return (silences(proposal.groups) > 0) & (silences(proposal.parts) == 0)
