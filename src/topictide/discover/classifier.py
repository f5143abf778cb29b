"""The merge classifier: from the features of two groups to the log odds that they are one story.

It is logistic regression with a few hinge terms, that is, a very small neural network. It knows no words.
benchmarks/fit_discovery.py fits it.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from topictide.discover.evidence import Features
from topictide.discover.groups import Floats
from topictide.discover.parameters import LEAST_GROUP_COSINE

FILE = "merge_classifier.json"


@dataclass(frozen=True)
class Classifier:
    """A weighted sum of the features, and further sums that count only once they are above or below zero."""

    # For "constant" and each feature, its weight in each sum.
    weights: dict[str, list[float]]

    def __call__(self, features: Features) -> Floats:
        names = [name for name in self.weights if name != "constant"]
        sums = np.array([self.weights[name] for name in names]).T @ np.stack(
            [features[name] for name in names]
        )
        odds, _ = combine(sums + np.array(self.weights["constant"])[:, None])
        is_faint = features["centroid cosine"] < LEAST_GROUP_COSINE * features["small certainty"]
        return np.where(is_faint & (features["common term"] < 0.5), -np.inf, odds)


def combine(sums: Floats) -> tuple[Floats, Floats]:
    """The log odds, and their slope in each sum. The further sums take turns to lower and to raise them."""
    signs = np.resize(np.array([-1, 1], sums.dtype), len(sums) - 1)[:, None]
    roots = np.sqrt(sums[1:] ** 2 + 1)
    odds = sums[0] + (sums[1:] + signs * roots).sum(axis=0) / 2
    return odds, np.vstack([np.ones_like(odds), (1 + signs * sums[1:] / roots) / 2])


@cache
def shipped_classifier() -> Classifier:
    return Classifier(json.loads(files("topictide.data").joinpath(FILE).read_text(encoding="utf-8")))
