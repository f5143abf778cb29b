"""The detection cost of the TDT evaluations."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Rate = TypeVar("Rate", float, NDArray[np.float64])

# TDT's constants: the price of each kind of error, and the chance that a document is on a given topic.
MISS_PRICE, FALSE_ALARM_PRICE, PRIOR = 1.0, 0.1, 0.02


def detection_cost(miss: Rate, false_alarm: Rate) -> Rate:
    return MISS_PRICE * PRIOR * miss + FALSE_ALARM_PRICE * (1 - PRIOR) * false_alarm


def normalised_cost(miss: Rate, false_alarm: Rate) -> Rate:
    """The cost as a share of what finding nothing would cost: miss + 4.9 * false alarm."""
    return detection_cost(miss, false_alarm) / (MISS_PRICE * PRIOR)


@dataclass(frozen=True)
class Errors:
    """How well each labelled topic was found. Every array has an entry for each of `labels`."""

    labels: list[str]
    sizes: NDArray[np.int64]
    misses: NDArray[np.float64]
    false_alarms: NDArray[np.float64]

    def overall(self) -> dict[str, float]:
        """Every topic counts the same, whatever its size."""
        return _measures(self.misses.mean(), self.false_alarms.mean())

    def by_topic(self) -> list[dict[str, object]]:
        rows = zip(self.labels, self.sizes.tolist(), self.misses, self.false_alarms, strict=True)
        return [{"label": label, "documents": size, **_measures(*rates)} for label, size, *rates in rows]


def _measures(miss: float, false_alarm: float) -> dict[str, float]:
    return {
        "miss": float(miss),
        "false_alarm": float(false_alarm),
        "cost": float(detection_cost(miss, false_alarm)),
        "normalised_cost": float(normalised_cost(miss, false_alarm)),
    }
