"""The default method: neighbour votes propose groups at several scales, and a judge accepts some.

No one strictness suits both a day's single events and a story of years. So every document starts alone,
and ever looser groups are offered in turn. Each is taken whole or not at all, on the evidence of all its
documents, which is why a topic cannot snowball one doubtful document at a time.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from topictide.discover.cohesion import cohesion
from topictide.discover.evidence import Proposal, across_silence, precedent, weigh_up
from topictide.discover.graph import Graph, build_graph
from topictide.discover.judge import Judge, shipped_judge
from topictide.discover.labels import Labels, renumber
from topictide.discover.method import WorkingSet
from topictide.discover.proposals import between, namesakes, pairs, satellites, votes

# What the `granularity` setting adds to the log odds of every group.
LEANINGS = {"finer": -2.0, "normal": 0.0, "broader": 2.0}
# Log odds for keeping together what earlier runs joined, and against joining what they kept apart.
# More makes topics steadier, and slower to yield to new evidence.
LOYALTY, RELUCTANCE = 1.0, 0.5
# Log odds against bridging a long silence. More parts a yearly event, but also a story from its sequel.
SILENCE = 12.0
# Log odds against a group far larger than LARGE. A wrong one lasts and misleads watches, while a right one
# is offered again in the next run. More keeps a long story in pieces.
CAUTION, LARGE = 1.0, 100
# Parts that are this much names, but owe this little of their likeness to them, are one kind of event in
# different places. A lower first figure parts reports that only name their different sources.
RICH_IN_NAMES, FEW_SHARED = 0.2, 0.05
# Rounds in which closest topics may pair. Each can halve the pieces of an event, and costs about a vote.
PAIRINGS = 4
# A document less like its topic than this share of the topic's mean only hangs on, and is let go.
LEAST_FIT = 0.15

Decide = Callable[[Graph, Proposal], NDArray[np.bool_]]


@dataclass(frozen=True)
class NeighbourVote:
    granularity: str = "normal"
    judge: Judge = field(default_factory=shipped_judge)

    def __call__(self, working: WorkingSet, /) -> Labels:
        graph = build_graph(working)
        return build_topics(graph, votes(graph), self.decide)

    def decide(self, graph: Graph, proposal: Proposal) -> NDArray[np.bool_]:
        together, apart = precedent(graph, proposal)
        evidence = weigh_up(graph, proposal)
        odds = self.judge(evidence) + LEANINGS[self.granularity]
        odds += LOYALTY * together - RELUCTANCE * apart - SILENCE * across_silence(graph, proposal)
        sizes = np.bincount(proposal.groups)
        odds -= CAUTION * sizes / (sizes + LARGE)
        is_elsewhere = (evidence["names"] > RICH_IN_NAMES) & (evidence["names shared"] < FEW_SHARED)
        return (odds > 0) & ~is_elsewhere


def build_topics(graph: Graph, outcomes: list[Labels], decide: Decide) -> Labels:
    labels = np.arange(len(graph.working))
    for proposed in outcomes:
        labels = _offer(graph, labels, proposed, decide)
    for gather in (namesakes, satellites):
        labels = _offer(graph, labels, gather(graph, labels), decide)
    untried = graph.links
    for _ in range(PAIRINGS):
        proposed = pairs(graph, untried, labels)
        labels, untried = _offer(graph, labels, proposed, decide), between(untried, proposed)
    return _trim(graph, labels, outcomes[0])


def _offer(graph: Graph, labels: Labels, proposed: Labels, decide: Decide) -> Labels:
    proposal = Proposal.of(labels, proposed)
    if not len(proposal.rows):
        return labels
    is_taken = decide(graph, proposal)[proposal.groups]
    labels = labels.copy()
    labels[proposal.rows[is_taken]] = len(labels) + proposal.groups[is_taken]
    return renumber(labels)


def _trim(graph: Graph, labels: Labels, strictest: Labels) -> Labels:
    to_others = np.maximum(cohesion(graph, np.arange(len(labels)), labels).likeness - 1, 0)
    sizes = np.bincount(labels)
    means = np.bincount(labels, to_others) / sizes
    hangs_on = (to_others < LEAST_FIT * means[labels]) & (sizes[labels] > 1)
    return renumber(np.where(hangs_on, len(labels) + strictest, labels))
