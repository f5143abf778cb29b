"""Fit the judge that accepts or refuses proposed topics, and score it on collections that it has not seen.

python benchmarks/fit_judge.py [--shared ../shared] [--seed N] [--write] [--leave-out]
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from discovery_samples import RULES, UNLABELLED, Sample, corpus_names, credit, f1, read_variants
from judge_regression import fit_sparse

from topictide.discover.at_once import first_working_set
from topictide.discover.evidence import Evidence, Proposal, weigh_up
from topictide.discover.graph import Graph, build_graph
from topictide.discover.judge import FILE, Judge
from topictide.discover.neighbour_vote import NeighbourVote, build_topics
from topictide.discover.proposals import votes

# Few large groups exist to learn from. So the evidence of one that is drawn many more times than
# HALF_BLURRED is blurred by this share of its spread.
BLUR, HALF_BLURRED = 0.15, 30
# The first round learns from groups that the labels chose; later ones from those that the judge led to.
ROUNDS = 3
# The real collections count for more: only they have one-offs, and a grab-bag costs users most.
WEIGHTS = {"messages": 6.0, "zh-stream": 5.0, "zh-haystack": 2.0}
# A right group counts for more than its own gain, because larger right ones build on it.
BOLDNESS = 1.75
# Groups drawn for one fit, each as often as a wrong verdict on it would cost.
DRAWN = 60_000
# Added to a sample's documents, so that one of a dozen does not count as much as a whole collection.
SMALL = 500
# Seeds score within 0.015, but differ on a few large groups. Of twenty, this gave the soundest hot lists.
SEED = 1


@dataclass(frozen=True)
class Lesson:
    """Proposed groups, and what taking each would add to a collection's precision and recall."""

    evidence: Evidence
    gains: np.ndarray

    @classmethod
    def joined(cls, lessons: list["Lesson"]) -> "Lesson":
        evidence = {
            name: np.concatenate([one.evidence[name] for one in lessons]) for name in lessons[0].evidence
        }
        return cls(evidence, np.concatenate([one.gains for one in lessons]))

    def costs(self) -> np.ndarray:
        costs = np.abs(self.gains) * np.where(self.gains > 0, BOLDNESS, 1)
        return costs / costs.sum()


class Case:
    """A sample with its graph and votes, which no judge changes."""

    def __init__(self, sample: Sample) -> None:
        working, self.back = first_working_set(sample.tokens, sample.frequencies(), sample.days)
        self.truth = sample.labels
        self.labels = sample.labels[np.unique(self.back, return_index=True)[1]]
        self.graph = build_graph(working)
        self.outcomes = votes(self.graph)

    def score(self, judge: Judge, granularity: str = "normal") -> float:
        topics = build_topics(self.graph, self.outcomes, NeighbourVote(granularity, judge).decide)
        return f1(self.truth, topics[self.back])

    def lessons(self, judge: Judge | None) -> list[Lesson]:
        found = []

        def decide(graph: Graph, proposal: Proposal) -> np.ndarray:
            found.append(Lesson(weigh_up(graph, proposal), self._gains(proposal)))
            return (judge(found[-1].evidence) if judge else found[-1].gains) > 0

        build_topics(self.graph, self.outcomes, decide)
        return found

    def _gains(self, proposal: Proposal) -> np.ndarray:
        def credits(groups: np.ndarray) -> np.ndarray:
            topics = len(self.labels) + np.arange(len(self.labels))
            topics[proposal.rows] = groups
            return credit(self.labels, topics).sum(axis=0)[proposal.rows]

        documents = np.sum(self.labels != UNLABELLED) + SMALL
        return proposal.total(credits(proposal.groups) - credits(proposal.parts)) / documents


def draw(lessons: dict[str, list[Lesson]], random: np.random.Generator) -> tuple[Evidence, np.ndarray]:
    """Groups to learn from, and whether each should be taken."""
    joined = {name: Lesson.joined(some) for name, some in lessons.items()}
    costs = np.concatenate([one.costs() * WEIGHTS.get(name, 1) for name, one in joined.items()])
    lesson = Lesson.joined(list(joined.values()))
    drawn = random.choice(len(costs), DRAWN, p=costs / costs.sum())
    repeats = np.bincount(drawn)[drawn] - 1
    blur = BLUR * np.sqrt(repeats / (repeats + HALF_BLURRED))
    evidence = {
        name: values[drawn] + blur * random.normal(0, values[drawn].std(), DRAWN)
        for name, values in lesson.evidence.items()
    }
    return evidence, lesson.gains[drawn] > 0


def fit(lessons: dict[str, list[Lesson]], seed: int) -> Judge:
    random = np.random.default_rng(seed)
    return fit_sparse(*draw(lessons, random), random)


def train(cases: dict[str, list[Case]], seed: int) -> tuple[Judge, dict[str, list[Lesson]]]:
    judge, lessons = None, {name: [] for name in cases}
    for _ in range(ROUNDS):
        for name, some in cases.items():
            lessons[name] += [lesson for case in some for lesson in case.lessons(judge)]
        judge = fit(lessons, seed)
    return judge, lessons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--write", action="store_true", help=f"replace data/{FILE}")
    parser.add_argument(
        "--leave-out", action="store_true", help="also score each with a judge fitted without it"
    )
    options = parser.parse_args()
    names = [*corpus_names(options.shared), *RULES]
    cases = {name: list(map(Case, read_variants(options.shared, name))) for name in names}
    judge, lessons = train(cases, options.seed)
    for name, (whole, *_) in cases.items():
        line = f"{name:15} {whole.score(judge):.3f}"
        if options.leave_out:
            unseen = fit({other: some for other, some in lessons.items() if other != name}, options.seed)
            line += f"  left out {whole.score(unseen):.3f}"
        print(line, flush=True)
    if options.write:
        (Path(__file__).parent.parent / "data" / FILE).write_bytes(
            msgspec.json.format(msgspec.json.encode(judge), indent=2) + b"\n"
        )


if __name__ == "__main__":
    main()
