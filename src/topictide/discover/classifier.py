"""The merge classifier: from the features of two groups to the log odds that they are one story.

It is logistic regression with a few hinge terms, that is, a very small neural network. It knows no words.
benchmarks/fit_discovery.py fits it.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from topictide.discover import parameters
from topictide.discover.evidence import Features
from topictide.discover.groups import Floats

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
        odds -= parameters.CAUTION * features["small certainty"]
        return np.where(is_ruled_out(features), -np.inf, odds)


def is_ruled_out(features: Features) -> NDArray[np.bool_]:
    """Two ways in which separate stories look alike, of which labelled corpora have too few to learn from.

    One kind of event in two places has the same words and no name in common. Two stories of one week come in
    the same burst, but are only faintly alike and have no term that half of each holds.
    """
    least = np.interp(features["large certainty"], (0, 1), parameters.LEAST_NAME_COSINES)
    is_elsewhere = (features["fewer names"] >= parameters.ENOUGH_NAMES) & (features["name cosine"] < least)
    is_faint = features["centroid cosine"] < parameters.LEAST_GROUP_COSINE * features["small certainty"]
    return is_elsewhere | (is_faint & (features["common term"] < 0.5))


def combine(sums: Floats) -> tuple[Floats, Floats]:
    """The log odds, and their slope in each sum. The further sums take turns to lower and to raise them."""
    signs = np.resize(np.array([-1, 1], sums.dtype), len(sums) - 1)[:, None]
    roots = np.sqrt(sums[1:] ** 2 + 1)
    odds = sums[0] + (sums[1:] + signs * roots).sum(axis=0) / 2
    return odds, np.vstack([np.ones_like(odds), (1 + signs * sums[1:] / roots) / 2])


@cache
def shipped_classifier() -> Classifier:
    return Classifier(json.loads(files("topictide.data").joinpath(FILE).read_text(encoding="utf-8")))
