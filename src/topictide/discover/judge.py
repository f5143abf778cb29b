"""The small fitted function that turns evidence into the odds that a group is one topic."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np
from numpy.typing import NDArray

from topictide.discover.evidence import Evidence

FILE = "discovery_judge.json"
# Four bounds hold whatever the fit says of a collection unlike those that it saw. A group in which no term
# has this mean weight is about nothing: the loosest true topics that were measured, of posts, have 0.09.
LEAST_LEADING_WEIGHT = 0.065
# Chance gives n documents a mean cosine of up to about this, divided by the root of n.
CHANCE_COSINE = 0.22
# And n parts are strangers if their cosine across, as a share of that within, is below this divided by n.
LEAST_KINSHIP = 0.3
# Parts with this cosine across say the same, and have at least these log odds. Lower joins one category.
SAME_COSINE, SAME_ODDS = 0.7, 1.0


@dataclass(frozen=True)
class Score:
    """A weighted sum of some of the evidence."""

    offset: float
    weights: dict[str, float]

    def __call__(self, evidence: Evidence) -> NDArray[np.float64]:
        start = np.full_like(evidence["size"], self.offset)
        return sum((weight * evidence[name] for name, weight in self.weights.items()), start)


@dataclass(frozen=True)
class Judge:
    """A score, plus a few that level off. benchmarks/fit_judge.py fits it."""

    linear: Score
    # The most that each adds or takes away, and its score.
    bounded: list[tuple[float, Score]]

    def __call__(self, evidence: Evidence) -> NDArray[np.float64]:
        """Log odds, one for each group."""
        odds = self.linear(evidence) + sum(most * np.tanh(score(evidence)) for most, score in self.bounded)
        is_same = evidence["cosine across"] > np.log(SAME_COSINE)
        odds = np.where(is_same, np.maximum(odds, SAME_ODDS), odds)
        is_aimless = evidence["leading weight"] < np.log(LEAST_LEADING_WEIGHT)
        is_chance = evidence["cosine across"] + evidence["size"] / 2 < np.log(CHANCE_COSINE)
        kinship = evidence["cosine across"] - evidence["cosine within"] + evidence["parts"]
        is_foreign = kinship < np.log(LEAST_KINSHIP)
        return np.where(is_aimless | is_chance | is_foreign, -np.inf, odds)


@cache
def shipped_judge() -> Judge:
    return msgspec.json.decode(files("topictide.data").joinpath(FILE).read_bytes(), type=Judge)
