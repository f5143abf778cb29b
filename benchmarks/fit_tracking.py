"""Fit the default tracker's weights, and score them on corpora that they have not seen.

python benchmarks/fit_tracking.py --corpora FOLDER

Each corpus gives trials of six kinds. In `first` a sample is its story's first document, and in `stored` any
of them. In `alone` the rest of its story is removed. The other three have some topics fused and others in
pieces: `misplaced` is otherwise like `stored`; in `pasted` the sample is not stored, and may be only a
sentence or a few words; in `absent` its story is not stored either.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from tracking import read_collections

from topictide.evaluate.agreement import Labels, normalised_cost
from topictide.text.tokens import Place, Tokens
from topictide.track.default import (
    LARGE_GROUP,
    THRESHOLD,
    WEIGHTS,
    Evidence,
    Weights,
    logistic,
    story_vectors,
)
from topictide.track.pool import Pool
from topictide.track.tracker import Collection

# Samples in a trial, and the pairs of sample and document that it gives the fit.
SAMPLES, PAIRS = 80, 4_000
LEAST_SIZE, FEW_WORDS = 2, 5
# The TDT cost makes false alarms almost free in a large collection. In the fit, this many cost one miss.
FALSE_ALARMS_A_MISS = 60
# What each kind of trial counts for.
KINDS = {"first": 1.0, "stored": 1.0, "misplaced": 0.7, "pasted": 0.7, "absent": 1.1, "alone": 0.2}


@dataclass(frozen=True)
class Trial:
    """Tables have a row for each document and a column for each sample."""

    kind: str
    evidence: Evidence
    is_wanted: np.ndarray

    @property
    def is_present(self) -> bool:
        return self.kind not in ("absent", "alone")

    def costs(self, weights: Weights) -> np.ndarray:
        """For each sample, the normalised TDT cost or, if its story is absent, the harm."""
        is_wrong = ((self.evidence.scores(weights) >= THRESHOLD) != self.is_wanted) & ~self.evidence.is_copy
        if not self.is_present:
            return np.minimum(is_wrong.sum(axis=0) / LARGE_GROUP, 1)
        return (is_wrong * np.where(self.is_wanted, *self._prices())).sum(axis=0)

    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Features, answers and weights of a sample of pairs, the dear and the doubtful likelier."""
        miss, false_alarm = self._prices()
        prices = np.where(self.is_wanted, miss, np.maximum(false_alarm, miss / FALSE_ALARMS_A_MISS))
        prices *= ~self.evidence.is_copy * KINDS[self.kind] / len(miss)
        worth = prices * np.where(self.is_wanted, 1, np.minimum(5 * self.evidence.reach, 1) + 0.03)
        chances = np.minimum(worth / worth.sum() * PAIRS, 1)
        is_kept = np.random.default_rng(0).random(chances.shape) < chances
        columns = [np.broadcast_to(each, chances.shape)[is_kept] for each in self.evidence.membership()]
        return np.column_stack(columns), self.is_wanted[is_kept], prices[is_kept] / chances[is_kept]

    def samples(self, membership: Sequence[float]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each sample's features, whether trusting its group pays, and by how much."""
        features = np.column_stack(self.evidence.presence(logistic(self.evidence.membership(), membership)))
        never, always = ([0.0] * features.shape[1] + [constant] for constant in (-1, 1))
        gains = self.costs(Weights(membership, never)) - self.costs(Weights(membership, always))
        return features, gains > 0, np.abs(gains) * KINDS[self.kind] / len(gains)

    def _prices(self) -> tuple[np.ndarray, np.ndarray]:
        wanted = np.maximum((self.is_wanted & ~self.evidence.is_copy).sum(axis=0), 1)
        return 1 / wanted, normalised_cost(0.0, 1.0) / (~self.is_wanted).sum(axis=0)


def trials(collection: Collection, labels: Labels) -> Iterator[Trial]:
    random, named = np.random.default_rng(0), np.array([label or "" for label in labels])
    names = random.permutation(
        [name for name in np.unique(named) if name and (named == name).sum() >= LEAST_SIZE]
    )
    tokens, topic_ids = collection.tokens, collection.topic_ids

    def draw(among: np.ndarray, count: int = SAMPLES) -> np.ndarray:
        return np.array([random.choice(np.flatnonzero(named == name)) for name in np.resize(among, count)])

    def trial(kind: str, rows: np.ndarray, topics: np.ndarray, samples: np.ndarray) -> Trial:
        stored, given = tokens.take(rows), tokens.take(samples)
        counts = np.bincount(stored.term_ids, minlength=len(collection.frequencies.document_counts))
        frequencies = replace(collection.frequencies, document_total=len(rows), document_counts=counts)
        given = _shortened(given) if kind in ("pasted", "absent") else given
        evidence = Evidence(
            story_vectors(given, frequencies), Pool(story_vectors(stored, frequencies), topics[rows])
        )
        return Trial(kind, evidence, named[rows, None] == named[samples])

    everything = np.arange(len(named))
    yield trial("first", everything, topic_ids, np.array([np.argmax(named == name) for name in names]))
    yield trial("stored", everything, topic_ids, draw(names))
    misplaced = _misplaced(topic_ids, story_vectors(tokens, collection.frequencies), random)
    yield trial("misplaced", everything, misplaced, draw(names))
    gone, kept = np.split(names, [max(2, len(names) // 3)])
    rest, pasted = (
        np.flatnonzero(~np.isin(named, gone)),
        draw(kept, max(len(kept), len(named) // 30))[:SAMPLES],
    )
    yield trial("pasted", np.setdiff1d(rest, pasted), misplaced, pasted)
    yield trial("absent", rest, misplaced, draw(gone))
    alone = draw(gone, len(gone))[:SAMPLES]
    apart = np.where(np.isin(everything, alone), -1 - everything, topic_ids)
    yield trial("alone", np.union1d(rest, alone), apart, alone)


def _shortened(tokens: Tokens) -> Tokens:
    """In turn, a document stays whole, keeps its title and lead, or keeps the top few words of those."""
    rows = np.repeat(np.arange(len(tokens)), np.diff(tokens.starts))
    is_opening = tokens.places & (Place.TITLE | Place.LEAD) > 0
    ranks = np.argsort(np.lexsort((-tokens.weights * is_opening, rows))) - tokens.starts[rows]
    is_kept = np.choose(rows % 3, [True, is_opening, ranks < FEW_WORDS])
    weights = np.where(rows % 3, np.float32(1), tokens.weights)
    columns = (each[is_kept] for each in (tokens.term_ids, weights, tokens.counts, tokens.places))
    return Tokens(np.searchsorted(np.flatnonzero(is_kept), tokens.starts), *columns)


def _misplaced(topic_ids: np.ndarray, vectors: csr_array, random: np.random.Generator) -> np.ndarray:
    """Fuse a third of the topics in pairs, and cut another third in three or into crumbs."""
    ids, sizes = np.unique(topic_ids, return_counts=True)
    large, topic_ids = random.permutation(ids[sizes > 3]), topic_ids.copy()
    count = 2 * max(1, len(large) // 6)
    for one, other in zip(large[:count:2], large[1:count:2], strict=False):
        topic_ids[topic_ids == one] = other
    for number, topic_id in enumerate(large[count : 2 * count]):
        rows = np.flatnonzero(topic_ids == topic_id)
        centres = random.choice(rows, 3 if number % 2 else len(rows) // 2, replace=False)
        topic_ids[rows] = topic_ids.max() + 1 + (vectors[rows] @ vectors[centres].T).argmax(axis=1)
    return topic_ids


def fit(tried: Sequence[Trial]) -> Weights:
    membership = _regress([trial.pairs() for trial in tried if trial.is_present])
    return Weights(membership, _regress([trial.samples(membership) for trial in tried]))


def _regress(lessons: list[tuple[np.ndarray, np.ndarray, np.ndarray]]) -> tuple[float, ...]:
    model = LogisticRegression(C=100, solver="newton-cholesky")
    model.fit(*map(np.concatenate, zip(*lessons, strict=True)))
    return tuple(round(float(weight), 2) for weight in (*model.coef_[0], *model.intercept_))


def main(corpora: Path) -> None:
    tried = {name: list(trials(*collection)) for name, collection in read_collections(corpora).items()}
    print(f"{'':15}", *(f"{kind:>9}" for kind in KINDS), "   stored, with the corpus left out of the fit")
    rows = []
    for name, own in tried.items():
        unseen = fit([trial for other, theirs in tried.items() if other != name for trial in theirs])
        rows.append([*(trial.costs(WEIGHTS).mean() for trial in own), own[1].costs(unseen).mean()])
        print(f"{name:15}", *(f"{cost:9.3f}" for cost in rows[-1]), flush=True)
    print(f"{'mean':15}", *(f"{cost:9.3f}" for cost in np.mean(rows, axis=0)))
    print("Fitted on all:", fit([trial for own in tried.values() for trial in own]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    main(parser.parse_args().corpora)
