"""The small fitted function that turns evidence into the odds that a group is one topic."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np
from numpy.typing import NDArray

from topictide.discover.evidence import Evidence

FILE = "discovery_judge.json"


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
        return sums[:, 0] + np.tanh(sums[:, 1:]) @ self.units


@cache
def shipped_judge() -> Judge:
    return msgspec.json.decode(files("topictide.data").joinpath(FILE).read_bytes(), type=Judge)
