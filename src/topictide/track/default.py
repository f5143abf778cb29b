"""The default tracker: find the group of documents that holds the samples, and score by likeness to it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from topictide.sparse.vectors import unit_rows
from topictide.text.tokens import Tokens
from topictide.track.evidence import CLOSE, FAINT, Evidence, gather
from topictide.track.pool import COPY, Pool, Table
from topictide.track.profiles import distinctive
from topictide.track.stories import Examples, Stories
from topictide.track.tracker import Collection
from topictide.track.vectors import story_vectors

THRESHOLD = 0.5
# A weight for each of `features`, then a constant. benchmarks/fit_tracking.py fits them.
WEIGHTS = (1.58, 2.42, 2.61, 6.01, 0.51, -0.36, -3.92)
# A story that fills this share of the pool is broad, and any one sample is far from its centre.
BROAD = 0.05
# The cosine that will do in place of CLOSE for a broad story, or while the pool holds a sample; and the least
# with the samples of anything learned. Lower follows a story further, and into its neighbours.
LEASH = 0.2
# The cosine with a sample that is a match by itself. Lower takes in look-alike events.
ENOUGH = 0.25
# A pool with fewer topics is judged as if it had this many. Lower lets a word or two match in a small one.
FEW_TOPICS = 100
# Only matches with this score are learned from.
SURE = 0.85
# Stories that a thread judges at once, and threads. Each story takes about a megabyte meanwhile.
GROUP, THREADS = 32, 4


def judge(stories: Stories, pool: Pool, weights: Sequence[float] = WEIGHTS) -> Table:
    """Score each document of the pool for each story, from 0 to 1."""
    groups = [stories.part(first, first + GROUP) for first in range(0, len(stories), GROUP)]
    with ThreadPoolExecutor(THREADS) as threads:
        return np.hstack(list(threads.map(lambda group: _score(group, pool, weights), groups)))


def features(evidence: Evidence, pool: Pool) -> list[NDArray[np.floating]]:
    """What the log odds of a match are linear in. Each broadcasts to a table."""
    return [
        np.log(evidence.reach + FAINT),
        evidence.is_home.astype(np.float32),
        np.sqrt(np.maximum(evidence.to_profile - evidence.background, 0)),
        # How distinct the story is, and how near to the samples it comes.
        np.sqrt(evidence.to_profile.max(axis=0)),
        np.sqrt(evidence.to_examples.max(axis=0)),
        # The more topics there are, the more of them come near by chance.
        np.log([max(pool.topic_count, FEW_TOPICS)], dtype=np.float32),
    ]


def _score(stories: Stories, pool: Pool, weights: Sequence[float]) -> Table:
    evidence = gather(stories, pool)
    *slopes, constant = weights
    odds = sum(each * slope for each, slope in zip(features(evidence, pool), slopes, strict=True))
    scores = expit(odds + constant)
    # A walk always ends somewhere. If that is only the nearest thing to the story, it counts for nothing.
    scores *= _is_present(stories, evidence, scores)
    for cosines, enough in ((evidence.to_examples, CLOSE), (evidence.to_samples, ENOUGH)):
        scores = np.maximum(scores, cosines / (cosines + enough))
    scores[_is_like_wrong(evidence, pool)] = 0
    scores[evidence.is_sample] = 1
    return scores


def _is_present(stories: Stories, evidence: Evidence, scores: Table) -> NDArray[np.bool_]:
    """For each story, whether what the walk found is that story."""
    holds_sample, is_other = evidence.is_sample.any(axis=0), ~evidence.is_sample
    is_broad = (((scores >= THRESHOLD) & is_other).mean(axis=0) >= BROAD) & ~stories.learned.exist()
    return evidence.has_kin | (evidence.tether >= np.where(holds_sample | is_broad, LEASH, CLOSE))


def _is_like_wrong(evidence: Evidence, pool: Pool) -> NDArray[np.bool_]:
    """Nearer to a document marked wrong than to any example, and either close to it or in its topic."""
    is_close = evidence.to_wrong > np.maximum(evidence.to_profile, CLOSE)
    is_mate = pool.with_topic_mates(evidence.to_wrong > COPY) & ~evidence.is_home
    return (evidence.to_wrong > evidence.to_examples) & (is_close | is_mate)


def learn(stories: Stories, pool: Pool, scores: Table) -> Examples:
    """What the stories look like now, for those that have sure matches.

    It is half those matches and half the samples, so that drift cannot add up from run to run.
    """
    sure = csr_array(((scores >= SURE) & (scores < 1)).T).astype(np.float32)
    profiles = unit_rows(distinctive(sure @ pool.vectors, sure.sum(axis=1), pool))
    samples = unit_rows(stories.samples.sums())
    learned = Examples(unit_rows(profiles + samples), np.arange(len(stories)), len(stories))
    return learned.only((profiles * samples).sum(axis=1) >= LEASH)


@dataclass(frozen=True)
class DefaultTracker:
    """What a watch does, on one collection in time order. A score of 0.5 means the same for every story."""

    threshold: float = THRESHOLD

    def scores(self, stories: Sequence[Tokens], collection: Collection) -> NDArray[np.float32]:
        if not stories or not len(collection.tokens):
            return np.zeros((len(collection.tokens), len(stories)), np.float32)
        pool = Pool(story_vectors(collection.tokens, collection.frequencies), collection.topic_ids)
        return judge(Stories.of([story_vectors(each, collection.frequencies) for each in stories]), pool)
