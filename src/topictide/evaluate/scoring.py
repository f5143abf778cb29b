"""Running a clustering method, and taking every measure of its result."""

import time
from dataclasses import dataclass

import numpy as np

from topictide.evaluate.agreement import Agreement, Labels
from topictide.evaluate.silhouette import silhouette
from topictide.methods.method import Clustering, Corpus, Method

# A method first meets this many documents, so that loading its compiled code is not timed.
WARM_UP = 30


@dataclass(frozen=True)
class Scores:
    overall: dict[str, float]
    by_topic: list[dict[str, object]]


def timed_clustering(method: Method, corpus: Corpus) -> tuple[Clustering, float]:
    """With the CPU seconds that it took, once the documents were tokenised and weighted."""
    method.cluster(corpus.take(np.arange(min(WARM_UP, len(corpus)))))
    _ = corpus.vectors
    start = time.process_time()
    return method.cluster(corpus), time.process_time() - start


def score_method(method: Method, corpus: Corpus, labels: Labels) -> Scores:
    """`labels` has one for each document, or None where it is background."""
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
