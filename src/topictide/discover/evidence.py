"""What speaks for and against making one topic of the parts of a proposed group."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topictide.discover.cohesion import cohesion
from topictide.discover.graph import Graph
from topictide.discover.labels import NO_TOPIC, Labels, fellows, members, renumber
from topictide.discover.proposals import LONG_SILENCE_DAYS

# Added to the size of the working set, so that no group counts as filling a tiny one.
UNSEEN_DOCUMENTS = 100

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

    def share_alike(self, labels: Labels, is_counted: NDArray[np.bool_]) -> NDArray[np.float64]:
        """The share of those pairs that have equal labels, and start from a counted document."""
        pairs = fellows(self.groups, labels) - fellows(self.parts, labels)
        return self.total(pairs * is_counted) / self.across()


def weigh_up(graph: Graph, proposal: Proposal) -> Evidence:
    """One value a group under each name; small addends keep logarithms finite. A change needs a refit."""
    rows, total = proposal.rows, proposal.total
    whole, apart = cohesion(graph, rows, proposal.groups), cohesion(graph, rows, proposal.parts)
    size, across = np.bincount(proposal.groups), proposal.across()
    within = size * size - across
    likeness = total(whole.likeness) + 1e-9
    gained = np.maximum(total(whole.likeness - apart.likeness), 1e-6)
    by_names = np.clip(total(whole.by_names - apart.by_names) / gained, 0, 1)
    names, best = total(graph.name_shares[rows]) / size, total(graph.best[rows]) / size
    # One imagined pair at the best cosine stands in where the parts are single documents.
    in_parts = np.maximum(total(apart.likeness) - size + best, 0) / (within - size + 1)
    inside = total(whole.inside) / (total(graph.volumes[rows]) + 1e-9)
    peak = np.zeros(len(size))
    np.maximum.at(peak, proposal.groups, whole.peak)
    share = size / (len(graph.working) + UNSEEN_DOCUMENTS)
    return {
        "size": np.log(size),
        "parts": np.log(size * size / within),
        "pairs across": across / (size * size),
        "length": total(np.log1p(np.diff(graph.working.vectors.indptr)[rows])) / size,
        "best cosine": np.log(best),
        "cosine within": np.log(in_parts + 0.01),
        "cosine across": np.log(gained / across + 0.003),
        "cosine across by words": np.log(gained * (1 - by_names) / across + 0.01),
        "names": names,
        "names shared": by_names,
        "names not shared": np.maximum(names - by_names, 0),
        "links inside": np.log((inside + 0.02) / (1.05 - inside)),
        "share of all": share,
        "log share of all": np.log(share + 0.002),
        "leading weight": np.log(peak / size),
        "leading term": np.log(peak * peak / likeness + 0.02),
        "evenness": total(np.sqrt(np.maximum(whole.likeness - apart.likeness, 0))) ** 2 / (gained * size),
    } | _times(graph, proposal, size)


def _times(graph: Graph, proposal: Proposal, size: NDArray[np.int64]) -> Evidence:
    """An event comes in a burst; a category is as steady as the whole collection, and has a spread of 1."""
    rows, total = proposal.rows, proposal.total
    middles, squares = graph.moments[:, rows]
    variance = total(squares) / size - (total(middles) / size) ** 2
    spread = np.sqrt(np.clip((variance * 12 * size + 2) / (size + 1), 0, 1))
    known = 1 - total(np.sqrt(np.maximum(squares - middles**2, 0) * 12)) / size
    days = graph.working.days[rows]
    dated = np.maximum(total(~np.isnan(days)), 1)
    offsets = np.nan_to_num(days - (total(np.nan_to_num(days)) / dated)[proposal.groups])
    return {
        "spread in time": spread,
        "time known": known,
        "steadiness": known * spread**4,
        "days": np.log1p(total(np.abs(offsets)) / dated),
    }


def precedent(graph: Graph, proposal: Proposal) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Of each group's pairs across parts, the shares that earlier runs put together, and kept apart."""
    topics = graph.working.topics[proposal.rows]
    is_held = topics != NO_TOPIC
    together = proposal.share_alike(topics, is_held)
    return together, proposal.share_alike(is_held.astype(np.int64), is_held) - together


def across_silence(graph: Graph, proposal: Proposal) -> NDArray[np.float64]:
    """Of each group's pairs across parts, the share that a long silence of the whole group lies between."""
    days = graph.working.days[proposal.rows]
    order, _ = members(proposal.groups)
    eras = np.zeros(len(days), np.int64)
    eras[order[1:]] = np.cumsum(np.diff(days[order]) > LONG_SILENCE_DAYS)
    is_dated = ~np.isnan(days)
    eras[~is_dated] = -1
    return proposal.share_alike(is_dated.astype(np.int64), is_dated) - proposal.share_alike(eras, is_dated)
