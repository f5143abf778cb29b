"""Fit the merge classifier on labelled corpora, on the pairs that discovery itself tests.

python benchmarks/fit_discovery.py FOLDER [--write]

Clustering runs with the present classifier and notes the pairs that it scores; the classifier is refitted
on all pairs so far, and so on (DAgger; Ross, Gordon and Bagnell, 2011). It starts from the cosine alone.
"Left out" scores a corpus by a last fit without its pairs.
FOLDER holds corpora/, messages/ and streams/; docs/how-it-works/benchmarks.md names their sources.
"""

import argparse
import json
from collections.abc import Callable, Container
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from discovery_samples import RULES, UNLABELLED, Sample, corpus_names, f1, read_variants
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from topictide.discover.classifier import FILE, Classifier, combine, is_ruled_out
from topictide.discover.clustering import cluster
from topictide.discover.evidence import Features, Pairs, features
from topictide.discover.groups import build_graph
from topictide.discover.placing import first_working_set

ROUNDS, PAIRS_EACH, HINGES = 4, 350, 4
RIDGE, LASSO, LEAST_WEIGHT = 1e-4, 5e-5, 0.05
# Missing a merge of small parts of a large story costs little, since they can join it later.
PATIENCE = 0.3
# The cost of a wrong merge against that of a missed one: of single documents, and of two large groups.
WRONG_PAIR, WRONG_FUSION = 0.5, 1.2
# How much more a stray costs for each step by which it is too early, since it would open the topic.
STRAY = 1.0
# A document is tested many times and a pair of large groups once, so that pair counts this many times more.
LARGE_PAIR = 8.0
# Only the collections with rough labels hold one-offs and categories, so they count for more.
OPEN_WEIGHT = 2.5
# The way in which a feature may move the odds, where that is not in doubt.
RAISES = {"log mean cosine", "centroid cosine", "log centroid cosine", "containment", "common term"}
RAISES |= {
    "common term of groups",
    "exclusiveness",
    "shared names",
    "top shared name",
    "burstiness",
    "name cosine",
}
LOWERS = {"steadiness", "own names", "gap", "gap without names", "gap of groups", "too early"}

TWINS = {"zh-events", "zh-haystack"}

Odds = Callable[[Features], np.ndarray]


@dataclass(frozen=True)
class Examples:
    """Pairs, with what is lost by refusing each and what is lost by merging it."""

    features: Features
    if_refused: np.ndarray
    if_merged: np.ndarray

    @classmethod
    def join(cls, parts: list["Examples"]) -> "Examples":
        joined = {name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features}
        return cls(
            joined,
            np.concatenate([p.if_refused for p in parts]),
            np.concatenate([p.if_merged for p in parts]),
        )

    def take(self, rows: np.ndarray, factors: np.ndarray) -> "Examples":
        taken = {name: values[rows] for name, values in self.features.items()}
        return Examples(taken, self.if_refused[rows] * factors, self.if_merged[rows] * factors)


class Collection:
    def __init__(self, sample: Sample, weight: float) -> None:
        working, self.rows = first_working_set(sample.tokens, sample.frequencies(), sample.days)
        self.graph, self.labels = build_graph(working, np.arange(len(working))), sample.labels
        self.truth = sample.labels[np.unique(self.rows, return_index=True)[1]]
        self.weight = weight / (np.sum(self.truth != UNLABELLED) + 100)

    def cluster(self, score: Callable[[Pairs], np.ndarray]) -> np.ndarray:
        return cluster(self.graph, score)[self.rows]

    def f1(self, odds: Odds) -> float:
        return f1(self.labels, self.cluster(lambda pairs: odds(features(pairs))))

    def examples(self, odds: Odds, random: np.random.Generator) -> list[Examples]:
        """A sample of the pairs that these odds lead to, in which costly mistakes are likelier."""
        met = []

        def score(pairs: Pairs) -> np.ndarray:
            met.append(self._label(pairs, odds))
            return odds(met[-1].features)

        self.cluster(score)
        if not met:
            return []
        found = Examples.join(met)
        merges = expit(odds(found.features))
        losses = found.if_refused * (1.15 - merges) + found.if_merged * (0.15 + merges)
        losses *= ~is_ruled_out(found.features)
        chances = np.minimum(
            1, PAIRS_EACH * losses / (losses.sum() + 1e-12) * max(1, len(self.truth) / 2_000)
        )
        rows = np.flatnonzero(random.random(len(chances)) < chances)
        return [found.take(rows, 1 / chances[rows])]

    def _label(self, pairs: Pairs, odds: Odds) -> Examples:
        """The costs follow B-cubed. A pair of unlabelled documents counts neither way."""
        sizes, small, large = pairs.groups.sizes, pairs.small, pairs.large
        truth = self.truth[pairs.groups.rows]
        is_known = truth != UNLABELLED
        entries = np.ones(is_known.sum()), (pairs.groups.labels[is_known], truth[is_known])
        held = csr_array(entries, (len(sizes), self.truth.max() + 2))
        both, unknown = held[small].multiply(held[large]), sizes - held.sum(axis=1)
        same, together = both.sum(axis=1), sizes[small] + sizes[large]
        different = sizes[small] * sizes[large] - unknown[small] * unknown[large] - same
        story = (
            both
            @ np.bincount(self.truth[self.truth != UNLABELLED], None, held.shape[1])
            / np.maximum(same, 1)
        )
        found = features(pairs)
        certainty = found["small certainty"]
        weight = 2 * self.weight / together * (1 + LARGE_PAIR * certainty**2)
        dread = WRONG_PAIR + (WRONG_FUSION - WRONG_PAIR) * certainty**1.5
        dread *= 1 + STRAY * np.minimum(found["too early"], 2)
        urgency = np.minimum(1, together / np.maximum(story, 1)) ** PATIENCE
        if_refused, if_merged = weight * same * urgency, weight * different * dread
        # A group needs only one right partner, so only refusing its likeliest one costs anything.
        right = np.flatnonzero(same > different / 4)
        right = right[np.argsort(-odds(found)[right], kind="stable")]
        is_needed = np.isin(np.arange(len(small)), right[np.unique(small[right], return_index=True)[1]])
        return Examples(found, if_refused * is_needed, if_merged)


def regress(examples: Examples, seed: int) -> Classifier:
    """Minimise the cost-weighted log loss. Small weights are then set to 0, and the rest refitted."""
    names = list(examples.features)
    total = examples.if_refused.sum() + examples.if_merged.sum()
    wanted = (examples.if_refused / total).astype(np.float32)
    weights = wanted + (examples.if_merged / total).astype(np.float32)
    values = np.stack(list(examples.features.values()))
    means = values @ weights
    scales = np.sqrt((values - means[:, None]) ** 2 @ weights)
    values = np.vstack([np.ones(len(weights)), (values - means[:, None]) / scales[:, None]]).astype(
        np.float32
    )
    is_penalised = np.arange(len(values)) > 0

    def loss(flat: np.ndarray, lasso: float) -> tuple[float, np.ndarray]:
        matrix = flat.reshape(HINGES + 1, -1)
        odds, slopes = combine(matrix.astype(np.float32) @ values)
        softplus = np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds)))
        gradient = (slopes * (weights * expit(odds) - wanted)) @ values.T
        free = matrix * is_penalised
        sizes = np.sqrt(free**2 + 1e-3)
        value = np.sum(weights * softplus - wanted * odds, dtype=float) + np.sum(
            RIDGE * free**2 + lasso * sizes
        )
        return value, (gradient + 2 * RIDGE * free + lasso * free / sizes).ravel()

    bounds = [(0 if n in RAISES else None, 0 if n in LOWERS else None) for n in ["", *names]] * (HINGES + 1)
    flat = np.random.default_rng(seed).normal(0, 0.2, len(bounds))
    for lasso in (LASSO, 0):
        flat = minimize(loss, flat, (lasso,), "L-BFGS-B", True, bounds=bounds, options={"maxiter": 200}).x
        bounds = [
            (0, 0) if abs(weight) < LEAST_WEIGHT else bound
            for weight, bound in zip(flat, bounds, strict=True)
        ]
    matrix = flat.reshape(HINGES + 1, -1)
    raw = matrix[:, 1:] / scales
    table = np.column_stack([matrix[:, 0] - raw @ means, raw]).T.astype(float).round(3)
    return Classifier(dict(zip(["constant", *names], table.tolist(), strict=True)))


def gather(collections: dict[str, list[Collection]], seed: int) -> dict[str, list[Examples]]:
    """Each corpus's pairs, from rounds of clustering and refitting. Those of the first round are not kept."""
    random = np.random.default_rng(seed)
    examples: dict[str, list[Examples]] = {name: [] for name in collections}
    odds: Odds = lambda found: 10 * (found["centroid cosine"] - 0.3)  # noqa: E731
    for number in range(ROUNDS):
        for name, variants in collections.items():
            kept = examples[name] if number > 1 else []
            examples[name] = kept + [found for each in variants for found in each.examples(odds, random)]
        if number < ROUNDS - 1:
            odds = fit(examples, seed)
    return examples


def fit(examples: dict[str, list[Examples]], seed: int, without: Container[str] = ()) -> Classifier:
    return regress(
        Examples.join([e for name, each in examples.items() if name not in without for e in each]), seed
    )


def read_collections(folder: Path) -> dict[str, list[Collection]]:
    """Each corpus and its variants. The corpora weigh alike. A corpus itself has a quarter of that."""
    found = {}
    for name in [*corpus_names(folder), *RULES]:
        variants = read_variants(folder, name)
        shares = np.sqrt([len(each.days) for each in variants])
        shares[0] = max(shares[0], shares[1:].sum() / 3)
        weights = (OPEN_WEIGHT if name in RULES else 1) * shares / shares.sum()
        found[name] = [Collection(*pair) for pair in zip(variants, weights, strict=True)]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the shipped classifier")
    parser.add_argument("--seed", type=int, default=0, help="to see how much chance matters; 0 is shipped")
    options = parser.parse_args()
    collections, scores = read_collections(options.folder), []
    examples = gather(collections, options.seed)
    classifier = fit(examples, options.seed)
    if options.write:
        write(classifier)
    print(f"{'corpus':15}    F1  left out")
    for name in corpus_names(options.folder):
        # zh-haystack holds zh-events, so the two are left out together.
        without = TWINS if name in TWINS else {name}
        scores.append(
            [collections[name][0].f1(each) for each in (classifier, fit(examples, options.seed, without))]
        )
        print("{:15} {:.3f}  {:.3f}".format(name, *scores[-1]), flush=True)
    print("{:15} {:.3f}  {:.3f}".format("mean", *np.mean(scores, axis=0)))


def write(classifier: Classifier) -> None:
    lines = ",\n".join(f"  {json.dumps(name)}: {row}" for name, row in classifier.weights.items())
    (Path(__file__).parent.parent / "data" / FILE).write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
