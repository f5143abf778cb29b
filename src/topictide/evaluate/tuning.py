"""Sweeping the one parameter that decides how fine a method's topics are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from topictide.evaluate.agreement import Agreement, Labels
from topictide.evaluate.scoring import shrunk_silhouette, silhouette
from topictide.methods.catalogue import METHODS, build_method
from topictide.methods.method import Corpus

GRANULARITIES = ("finer", "normal", "broader")
THRESHOLDS = (0.02, 0.04, 0.06, 0.08, 0.1, 0.125, 0.15, 0.2, 0.25, 0.3, 0.4, 0.6)
TOPIC_COUNTS = (2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200)
# A gain smaller than this share is noise, and no reason to leave the default.
LEAST_GAIN = 0.01

Setting = str | float


@dataclass(frozen=True)
class Trial:
    setting: Setting
    topics: int
    alone: float  # The share of documents that are a topic of one.
    silhouette: float
    shrunk_silhouette: float
    f1: float | None

    @property
    def merit(self) -> float:
        return self.shrunk_silhouette if self.f1 is None else self.f1


def settings_to_try(name: str, size: int) -> Sequence[Setting]:
    counts = [count for count in TOPIC_COUNTS if count <= max(2, size // 2)]
    choices: dict[str, Sequence[Setting]] = {
        "granularity": GRANULARITIES,
        "threshold": THRESHOLDS,
        "topic_count": counts,
    }
    return choices[METHODS[name].parameter]


def sweep(name: str, corpus: Corpus, labels: Labels = ()) -> Iterator[Trial]:
    """Try the named method at each setting. F1 is B-cubed, and None unless some document has a label."""
    has_labels = any(label is not None for label in labels)
    for setting in settings_to_try(name, len(corpus)):
        topics = build_method(name, setting).cluster(corpus).topics
        sizes = np.bincount(topics)
        yield Trial(
            setting,
            int(np.count_nonzero(sizes)),
            float(np.mean(sizes[topics] == 1)),
            silhouette(corpus.vectors, topics),
            shrunk_silhouette(corpus.vectors, topics),
            Agreement(labels, topics).bcubed().f1 if has_labels else None,
        )


def best_trial(name: str, trials: Sequence[Trial]) -> Trial:
    """The default if it is about as good as any; else the best, and of equals the middle one."""
    highest = max(trial.merit for trial in trials)
    default = getattr(build_method(name), METHODS[name].parameter)
    for trial in trials:
        if trial.setting == default and highest - trial.merit <= LEAST_GAIN * abs(highest):
            return trial
    equals = [trial for trial in trials if trial.merit == highest]
    return equals[len(equals) // 2]
