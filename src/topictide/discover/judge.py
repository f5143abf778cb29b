"""The small fitted function that turns evidence into the odds that a group is one topic."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np
from numpy.typing import NDArray

from topictide.discover.evidence import Evidence

FILE = "discovery_judge.json"
# Three bounds hold whatever the fit says of a collection unlike those that it saw. A group in which no term
# has this mean weight is about nothing: the loosest true topics that were measured, of posts, have 0.09.
LEAST_LEADING_WEIGHT = 0.065
# Chance gives n documents a mean cosine of up to about this, divided by the root of n.
CHANCE_COSINE = 0.22
# And n parts are strangers if their cosine across, as a share of that within, is below this divided by n.
LEAST_KINSHIP = 0.3


@dataclass(frozen=True)
class Judge:
    """A linear function of the evidence, plus a few tanh units of it. benchmarks/fit_judge.py fits it."""

    # For each piece of evidence: its weight in the linear function, then in each unit.
    weights: dict[str, list[float]]
    offsets: list[float]
    units: list[float]

    def __call__(self, evidence: Evidence) -> NDArray[np.float64]:
        """Log odds, one for each group."""
        values = np.column_stack([evidence[name] for name in self.weights])
        sums = values @ np.array(list(self.weights.values())) + self.offsets
        odds = sums[:, 0] + np.tanh(sums[:, 1:]) @ self.units
        is_aimless = evidence["leading weight"] < np.log(LEAST_LEADING_WEIGHT)
        is_chance = evidence["cosine across"] + evidence["size"] / 2 < np.log(CHANCE_COSINE)
        kinship = evidence["cosine across"] - evidence["cosine within"] + evidence["parts"]
        is_foreign = kinship < np.log(LEAST_KINSHIP)
        return np.where(is_aimless | is_chance | is_foreign, -np.inf, odds)


@cache
def shipped_judge() -> Judge:
    return msgspec.json.decode(files("topictide.data").joinpath(FILE).read_bytes(), type=Judge)
