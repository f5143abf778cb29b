"""How well found topics agree with labels: B-cubed, mutual information and the TDT detection cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from sklearn.metrics import normalized_mutual_info_score

Rate = TypeVar("Rate", float, NDArray[np.float64])

# TDT's constants: the price of each kind of error, and the chance that a document is on a given topic.
MISS_PRICE, FALSE_ALARM_PRICE, PRIOR = 1.0, 0.1, 0.02

Labels = Sequence[str | None]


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


class BCubed(NamedTuple):
    f1: float
    precision: float
    recall: float


class Agreement:
    """Counts the documents that each label shares with each topic. At least one must have a label.

    A document without a label is background. It only spoils a topic that it joins.

    >>> Agreement(["a", "a", "b", "b"], np.array([0, 0, 1, 1])).bcubed().f1
    1.0
    """

    def __init__(self, labels: Labels, topics: NDArray[np.integer]) -> None:
        numbers = {label: n for n, label in enumerate(dict.fromkeys(x for x in labels if x is not None))}
        label_ids = np.array([-1 if label is None else numbers[label] for label in labels])
        _, topic_ids, topic_sizes = np.unique(topics, return_inverse=True, return_counts=True)
        has_label = label_ids >= 0
        self._labels, self._total = list(numbers), len(labels)
        self._table = coo_array((np.ones(has_label.sum()), (label_ids[has_label], topic_ids[has_label])))
        self._table.sum_duplicates()
        self._label_sizes = np.bincount(label_ids[has_label])
        # For each pair of a label and a topic that share a document.
        self._shared: NDArray[np.float64] = self._table.data
        self._of_label = self._label_sizes[self._table.row]
        self._of_topic = topic_sizes[self._table.col]

    def bcubed(self) -> BCubed:
        precision = float((self._shared**2 / self._of_topic).sum() / self._shared.sum())
        recall = float((self._shared**2 / self._of_label).sum() / self._shared.sum())
        return BCubed(2 * precision * recall / (precision + recall), precision, recall)

    def bcubed_by_topic(self) -> list[BCubed]:
        """B-cubed over the documents of each label, in the order of `errors`."""
        precisions, recalls = (
            (np.bincount(self._table.row, self._shared**2 / sizes) / self._label_sizes).tolist()
            for sizes in (self._of_topic, self._of_label)
        )
        return [BCubed(2 * p * r / (p + r), p, r) for p, r in zip(precisions, recalls, strict=True)]

    def nmi(self) -> float:
        """Over the labelled documents: mutual information, divided by the mean of the two entropies."""
        pairs = (np.repeat(ids, self._shared.astype(np.int64)) for ids in self._table.coords)
        return float(normalized_mutual_info_score(*pairs))

    def errors(self) -> Errors:
        """As in TDT, each label is judged by the topic that costs it least."""
        misses = 1 - self._shared / self._of_label
        false_alarms = (self._of_topic - self._shared) / np.maximum(self._total - self._of_label, 1)
        order = np.lexsort((normalised_cost(misses, false_alarms), self._table.row))
        best = order[np.unique(self._table.row[order], return_index=True)[1]]
        return Errors(self._labels, self._label_sizes, misses[best], false_alarms[best])
