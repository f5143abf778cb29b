"""The default tracker: find the group of documents that holds the samples, and score by likeness to it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from topictide.text.tokens import Tokens
from topictide.track.evidence import FAINT, Evidence, Story, gather
from topictide.track.pool import Pool, Table
from topictide.track.tracker import Collection
from topictide.track.vectors import story_vectors

THRESHOLD = 0.5
# A weight for each of `features`, then a constant. benchmarks/fit_tracking.py fits them.
WEIGHTS = (1.77, 3.27, 3.8, 10.19, -8.4)
# The cosine with an example that shows a story to be present. Lower finds a story that has drifted further,
# and lets a watch whose story is absent match whatever is nearest.
PRESENT = 0.3
# A story that fills this share of the pool is broad, and any one sample is far from its centre.
BROAD = 0.05
# A broad story, and any that is to be learned from, must keep this cosine with a sample.
LEASH = 0.1


@dataclass(frozen=True)
class Verdict:
    scores: Table
    evidence: Evidence
    # For each story: whether the pool holds it, and whether its profile here is safe to remember.
    is_present: NDArray[np.bool_]
    is_learned: NDArray[np.bool_]


def features(reach: Table, timing: Table, to_profile: Table, evidence: Evidence) -> list[Table]:
    """How far the walk reached a document, its timing, its likeness, and how distinct the story is."""
    return [
        np.log(reach + FAINT),
        timing,
        np.sqrt(np.maximum(to_profile - evidence.background, 0)),
        np.sqrt(evidence.to_profile.max(axis=0)),
    ]


def judge(stories: Sequence[Story], pool: Pool, weights: Sequence[float] = WEIGHTS) -> Verdict:
    """Score each document of the pool for each story, from 0 to 1."""
    evidence = gather(stories, pool)
    scores = _combine(features(evidence.reach, evidence.timing, evidence.to_profile, evidence), weights)
    found = ((scores >= THRESHOLD) & ~evidence.is_sample).sum(axis=0)
    is_present = _is_present(evidence, pool, found)
    # Close likeness to an example is enough for a match, and nothing less will do if the story is absent.
    direct = np.minimum(evidence.to_examples * (THRESHOLD / PRESENT), 1)
    scores = np.where(is_present, scores, np.minimum(scores, direct))
    scores[evidence.is_sample] = 1
    scores[evidence.to_wrong > np.maximum(evidence.to_examples + evidence.is_sample, evidence.to_profile)] = 0
    return Verdict(scores, evidence, is_present, is_present & (found > 0) & (evidence.sample_tether >= LEASH))


def _is_present(evidence: Evidence, pool: Pool, found: NDArray[np.intp]) -> NDArray[np.bool_]:
    """A walk always ends somewhere: is that the story, or only the nearest thing to it?"""
    samples = evidence.is_sample.astype(np.float32)
    has_company = ((pool.topic_sums(samples) > 0) & (pool.topic_sums(1 - samples) > 0)).any(axis=0)
    tether = np.maximum(evidence.sample_tether, evidence.learned_tether)
    return has_company | (tether >= np.where(found >= BROAD * pool.size, LEASH, PRESENT))


def _combine(values: list[Table], weights: Sequence[float]) -> Table:
    return expit(
        sum(value * weight for value, weight in zip(values, weights[:-1], strict=True)) + weights[-1]
    )


def story_from(samples: csr_array) -> Story:
    return Story(samples, samples[:0], samples[:0])


@dataclass(frozen=True)
class DefaultTracker:
    """What a watch does, on one collection. A score of 0.5 means the same for every story."""

    threshold: float = THRESHOLD

    def scores(self, stories: Sequence[Tokens], collection: Collection) -> NDArray[np.float32]:
        if not stories or not len(collection.tokens):
            return np.zeros((len(collection.tokens), len(stories)), np.float32)
        pool = Pool(story_vectors(collection.tokens, collection.frequencies), collection.topic_ids)
        vectors = [story_vectors(samples, collection.frequencies) for samples in stories]
        return judge(list(map(story_from, vectors)), pool).scores
