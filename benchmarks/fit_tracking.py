"""Fit the default tracker's weights, and score them on corpora that they have not seen.

python benchmarks/fit_tracking.py [--corpora FOLDER]
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from tracking import read_collections

from topictide.evaluate.agreement import Labels
from topictide.evaluate.costs import normalised_cost
from topictide.track.default import THRESHOLD, WEIGHTS, features, judge
from topictide.track.evidence import gather
from topictide.track.pool import Pool
from topictide.track.stories import Stories
from topictide.track.tracker import Collection
from topictide.track.vectors import story_vectors

# Stories followed in each corpus, each from one random sample, and the pairs of story and document kept.
STORIES, PAIRS = 120, 8_000
LEAST_SIZE = 4
# The TDT cost makes false alarms almost free in a large collection. Here 30 cost at least one miss.
LEAST_PRICE = 1 / 30
# A watch mostly waits for a story that is not in the news. A corpus with a real background shows that,
# once the stories are taken out; it counts for this much of a corpus.
ABSENT_WEIGHT = 0.15


@dataclass(frozen=True)
class Trial:
    """Tables have a row for each document and a column for each story."""

    stories: Stories
    pool: Pool
    is_wanted: np.ndarray
    costs: np.ndarray  # Of judging it wrongly, by TDT.
    prices: np.ndarray  # The same, as fitted.

    def cost(self, weights: list[float]) -> float:
        return float(
            self.costs[(judge(self.stories, self.pool, weights) >= THRESHOLD) != self.is_wanted].sum()
        )

    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Features, answers and weights of a sample of pairs, the dear and the doubtful likelier."""
        evidence = gather(self.stories, self.pool)
        worth = self.prices * np.where(self.is_wanted, 1, np.minimum(5 * evidence.reach, 1) + 0.02)
        chances = np.minimum(worth / worth.sum() * PAIRS, 1)
        is_kept = np.random.default_rng(0).random(chances.shape) < chances
        columns = [np.broadcast_to(each, chances.shape)[is_kept] for each in features(evidence, self.pool)]
        return np.column_stack(columns), self.is_wanted[is_kept], self.prices[is_kept] / chances[is_kept]


def trials(collection: Collection, labels: Labels) -> list[Trial]:
    """The corpus as it is and, if it has unlabelled documents, those alone."""
    random, named = np.random.default_rng(0), np.array([label or "" for label in labels])
    names = [name for name in np.unique(named) if name and (named == name).sum() >= LEAST_SIZE]
    is_wanted = named[:, None] == np.resize(random.permutation(names), STORIES)
    samples = [random.choice(np.flatnonzero(column)) for column in is_wanted.T]
    others = is_wanted.sum(axis=0) - 1
    miss, false_alarm = 1 / others, normalised_cost(0.0, 1.0) / (len(labels) - others - 1)
    shares = (np.arange(len(labels))[:, None] != samples) / STORIES
    vectors = story_vectors(collection.tokens, collection.frequencies)
    whole = Trial(
        Stories.of([vectors[[row]] for row in samples]),
        Pool(vectors, collection.topic_ids),
        is_wanted,
        shares * np.where(is_wanted, miss, false_alarm),
        shares * np.where(is_wanted, miss, np.maximum(false_alarm, LEAST_PRICE * miss)),
    )
    if not len(rows := np.flatnonzero(named == "")):
        return [whole]
    pool, prices = Pool(vectors[rows], collection.topic_ids[rows]), ABSENT_WEIGHT * whole.prices[rows]
    return [
        whole,
        replace(whole, pool=pool, is_wanted=is_wanted[rows], costs=whole.costs[rows], prices=prices),
    ]


def fit(lessons: list[tuple[np.ndarray, np.ndarray, np.ndarray]]) -> list[float]:
    model = LogisticRegression(C=1e4, solver="newton-cholesky")
    model.fit(*map(np.concatenate, zip(*lessons, strict=True)))
    return [round(float(weight), 2) for weight in (*model.coef_[0], *model.intercept_)]


def main(corpora: Path) -> None:
    tried = {name: trials(*collection) for name, collection in read_collections(corpora).items()}
    lessons = [(name, trial.pairs()) for name, own in tried.items() for trial in own]
    weights, rows = fit([pairs for _, pairs in lessons]), []
    print(f"{'corpus':15} shipped  fitted  left out")
    for name, (trial, *_) in tried.items():
        unseen = fit([pairs for other, pairs in lessons if other != name])
        rows.append([trial.cost(each) for each in (list(WEIGHTS), weights, unseen)])
        print(f"{name:15}", *(f"{cost:7.3f}" for cost in rows[-1]), flush=True)
    print(f"{'mean':15}", *(f"{cost:7.3f}" for cost in np.mean(rows, axis=0)))
    print(f"WEIGHTS = {tuple(weights)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, default=Path("../shared/corpora"))
    main(parser.parse_args().corpora)
