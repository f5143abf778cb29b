"""The default tracker: find the group of documents that holds the samples, and score by likeness to it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from topictide.discover.vectors import unit_rows
from topictide.text.tokens import Tokens
from topictide.track.evidence import FAINT, Evidence, Story, distinctive, gather, sum_examples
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
# The least cosine with the samples of a broad story, and of anything that is learned. Lower follows a story
# further from where it began, and into its neighbours.
LEASH = 0.15
# Only matches with this score are learned from.
SURE = 0.85


@dataclass(frozen=True)
class Verdict:
    scores: Table
    learned: csr_array  # A row for each story; empty where there is nothing safe to learn.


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
    is_broad = (found >= BROAD * pool.size) & np.array([not story.learned.nnz for story in stories])
    is_present = _has_company(evidence.is_sample, pool) | (
        evidence.tether >= np.where(is_broad, LEASH, PRESENT)
    )
    # A walk always ends somewhere. If that is only the nearest thing to the story, a match needs close likeness.
    direct = np.minimum(evidence.to_examples * (THRESHOLD / PRESENT), 1)
    scores = np.where(is_present, scores, np.minimum(scores, direct))
    scores[evidence.is_sample] = 1
    scores[evidence.to_wrong > np.maximum(evidence.to_examples + evidence.is_sample, evidence.to_profile)] = 0
    return Verdict(scores, _learn(stories, pool, (scores >= SURE) & ~evidence.is_sample))


def _learn(stories: Sequence[Story], pool: Pool, is_sure: NDArray[np.bool_]) -> csr_array:
    """Half the sure matches and half the samples, so that drift cannot add up from run to run."""
    sums = csr_array(is_sure.T).astype(np.float32) @ pool.vectors
    profiles = unit_rows(distinctive(sums, is_sure.sum(axis=0, dtype=np.float32), pool))
    samples = unit_rows(sum_examples([story.samples for story in stories]))
    is_leashed = (profiles * samples).sum(axis=1) >= LEASH
    learned = csr_array(unit_rows(profiles + samples) * is_leashed[:, None])
    learned.eliminate_zeros()
    return learned


def _has_company(is_sample: NDArray[np.bool_], pool: Pool) -> NDArray[np.bool_]:
    """Whether discovery has put another document in a topic with a sample."""
    samples = is_sample.astype(np.float32)
    return ((pool.topic_sums(samples) > 0) & (pool.topic_sums(1 - samples) > 0)).any(axis=0)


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
