"""Running a clustering method, measuring its result, and sweeping the parameter that sets its granularity."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.evaluate.agreement import Agreement, Labels
from topictide.methods.catalogue import METHODS, build_method
from topictide.methods.method import Clustering, Corpus, Method

# A method first meets this many documents, so that loading its compiled code is not timed.
WARM_UP = 30
# The silhouette is a mean over a fixed sample of this many documents, compared with all. More is steadier.
SAMPLE, BLOCK = 3_000, 200
# The shrunk silhouette counts this many more members in every topic, which resemble nothing.
# More favours larger topics.
PSEUDO_COUNT = 5

GRANULARITIES = ("finer", "normal", "broader")
THRESHOLDS = (0.02, 0.04, 0.06, 0.08, 0.1, 0.125, 0.15, 0.2, 0.25, 0.3, 0.4, 0.6)
TOPIC_COUNTS = (2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200)
# A gain smaller than this share is noise, and no reason to leave the default.
LEAST_GAIN = 0.01

Setting = str | float


@dataclass(frozen=True)
class Scores:
    overall: dict[str, float]
    by_topic: list[dict[str, object]]


def timed_clustering(method: Method, corpus: Corpus) -> tuple[Clustering, float]:
    """The clustering, and the CPU seconds that it took once the documents were tokenised."""
    method.cluster(corpus.take(np.arange(min(WARM_UP, len(corpus)))))
    _ = corpus.vectors
    start = time.process_time()
    return method.cluster(corpus), time.process_time() - start


def score_method(method: Method, corpus: Corpus, labels: Labels) -> Scores:
    """Cluster the corpus and score it. `labels` has one for each document, or None for background."""
    found, seconds = timed_clustering(method, corpus)
    agreement = Agreement(labels, found.topics)
    errors = agreement.errors()
    overall = {
        "topics": len(np.unique(found.topics)),
        **errors.overall(),
        **agreement.bcubed()._asdict(),
        "nmi": agreement.nmi(),
        "silhouette": silhouette(corpus.vectors, found.topics),
        "iterations": found.iterations,
        "seconds": seconds,
    }
    pairs = zip(errors.by_topic(), agreement.bcubed_by_topic(), strict=True)
    return Scores(overall, [row | bcubed._asdict() for row, bcubed in pairs])


def silhouette(vectors: csr_array, topics: NDArray[np.integer], pseudo_count: int = 0) -> float:
    """Rousseeuw's mean silhouette by cosine distance, from -1 to 1. `vectors` are unit or empty rows.

    A document alone in its topic scores 0, as does a single topic of everything.
    """
    _, topics, sizes = np.unique(topics, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return 0.0
    members = csr_array((np.ones(len(topics), np.float32), (np.arange(len(topics)), topics)))
    sums = vectors.T.tocsr() @ members
    sample = np.random.default_rng(0).permutation(len(topics))[:SAMPLE]
    rows = sample[sizes[topics[sample]] > 1]
    total = 0.0
    for start in range(0, len(rows), BLOCK):
        block, own = vectors[rows[start : start + BLOCK]], topics[rows[start : start + BLOCK]]
        cosines, at_home = (block @ sums).toarray(), (np.arange(len(own)), own)
        inside = (cosines[at_home] - (np.diff(block.indptr) > 0)) / (sizes[own] - 1 + pseudo_count)
        cosines[at_home] = 0
        outside = (cosines / (sizes + pseudo_count)).max(axis=1)
        # The floor is rounding error, between copies that lie in two topics.
        total += ((inside - outside) / np.maximum(1 - np.minimum(inside, outside), 1e-3)).sum()
    return float(total / len(sample))


def shrunk_silhouette(vectors: csr_array, topics: NDArray[np.integer]) -> float:
    """The silhouette with additive smoothing, for choosing a setting.

    The plain one rewards pairs of near-copies among topics of one, and so peaks where almost every document
    is its own topic. Ours shrinks each mean cosine toward zero, which lowers a small topic's most.
    """
    return silhouette(vectors, topics, PSEUDO_COUNT)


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
