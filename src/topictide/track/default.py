"""The tracker that watches use: find the group of documents around a sample, and score by likeness to it.

It is pseudo-relevance feedback. A random walk (`pool`) picks the documents to feed back, Rocchio's method
makes a profile of them, and logistic regression turns the evidence into a score. Discovered topics are only
part of that evidence, so a story is still found when it lies in pieces or shares a topic with another.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from topictide.sparse.vectors import entry_rows, top_k, unit_rows
from topictide.text.tokens import Frequencies, Tokens
from topictide.track.pool import COPY, Pool, Table, shares
from topictide.track.tracker import Collection, idf, unit_vectors

THRESHOLD = 0.5
# A weight for each of `Evidence.features`, then a constant. benchmarks/fit_tracking.py fits them.
WEIGHTS = (1.3, 2.0, 1.0, 6.5, 6.5, -5.6)
# A story is held together by words that are common within it. Nearer 1 parts events better, and breaks up
# long stories.
IDF_POWER = 0.5
# A reach or a cosine below this is no evidence.
FAINT = 0.02
# More terms in a profile follow a story's side-lines, and its neighbours' too.
PROFILE_TERMS = 50
# Empty documents counted into the background, so that a pool which is all one story has one.
BACKGROUND = 10
# The least length of a profile once a document is left out. Below it, little but that document was there.
SHORTEST = 0.5
# The cosine with an example that speaks for itself, right or wrong. Lower takes in look-alike events.
CLOSE = 0.3
# Samples judged at once. More is little quicker, and each takes about a megabyte.
GROUP = 64


@dataclass(frozen=True)
class Story:
    """What is known of a story: unit vectors of its samples, and of what a user said is not the story."""

    samples: csr_array
    wrong: csr_array | None = None


@dataclass(frozen=True)
class Evidence:
    """What a pool says about some samples. Each table has a column for each."""

    is_copy: NDArray[np.bool_]
    cosines: Table  # With the sample; 0 for a copy of it.
    reach: Table
    is_home: NDArray[np.bool_]  # In the sample's topic.
    to_profile: Table
    likeness: Table  # `to_profile`, from 0 for the background to 1 for a usual document of the group.
    to_shared: Table  # The cosine with the sample's terms, each weighted by how much the group uses it.

    @classmethod
    def gather(cls, samples: csr_array, pool: Pool) -> "Evidence":
        cosines = pool.cosines(samples)
        is_copy = cosines > COPY
        cosines[is_copy] = 0
        reach = pool.reach(cosines, is_copy)
        parts = np.sqrt(np.minimum(reach, 1)) * ((reach > FAINT) & ~is_copy)
        sums = csr_array(parts.T) @ pool.vectors
        to_profile = _leaving_out(_profiles(sums + samples, parts.sum(axis=0), pool), parts, pool) * ~is_copy
        background = (to_profile * (1 - parts)).sum(axis=0) / ((1 - parts).sum(axis=0) + BACKGROUND)
        usual = (shares(reach * ~is_copy) * to_profile).sum(axis=0)
        likeness = np.clip((to_profile - background) / (np.maximum(usual - background, 0) + FAINT), 0, 1)
        to_shared = pool.cosines(unit_rows(csr_array(samples * sums))) * ~is_copy
        is_home = pool.topic_mean(is_copy | ((cosines == cosines.max(axis=0)) & (cosines > CLOSE))) > 0
        return cls(is_copy, cosines, reach, is_home, to_profile, likeness, to_shared)

    def features(self, pool: Pool) -> list[NDArray[np.floating]]:
        """What the log odds of a match are linear in. Each broadcasts to a table."""
        return [
            np.log(self.reach + FAINT),
            self.is_home * np.sqrt(self.likeness),
            # A walk always ends somewhere. These two tell whether that is the story, and a distinct one.
            np.log(self.cosines.max(axis=0) + FAINT),
            np.sqrt(self.to_profile.max(axis=0)),
            np.sqrt(pool.neighbour_mean(self.to_shared)),
        ]

    def scores(self, pool: Pool, weights: Sequence[float]) -> Table:
        *slopes, constant = weights
        odds = sum(each * slope for each, slope in zip(self.features(pool), slopes, strict=True))
        chances = expit(odds + constant)
        # Its topic and its neighbours can make a document match. Only its own words can make it score high.
        scores = np.minimum(chances, THRESHOLD + (1 - THRESHOLD) * self.likeness * chances)
        return np.maximum(np.maximum(scores, self.cosines / (self.cosines + CLOSE)), self.is_copy)


def judge(stories: Sequence[Story], pool: Pool, weights: Sequence[float] = WEIGHTS) -> Table:
    """Score each document of the pool for each story, from 0 to 1. The sample that it fits best decides."""
    samples = vstack([story.samples for story in stories], "csr")
    owners = np.repeat(np.arange(len(stories)), [story.samples.shape[0] for story in stories])
    scores = np.zeros((len(stories), pool.size), np.float32)
    for first in range(0, len(owners), GROUP):
        found = Evidence.gather(samples[first : first + GROUP], pool).scores(pool, weights)
        for owner, column in zip(owners[first : first + GROUP], found.T, strict=True):
            scores[owner] = np.maximum(scores[owner], column)
    for story, row in zip(stories, scores, strict=True):
        if story.wrong is not None and story.wrong.shape[0]:
            row[_is_like_wrong(story.samples, story.wrong, pool)] = 0
    return scores.T


def story_vectors(tokens: Tokens, frequencies: Frequencies) -> csr_array:
    """Unit vectors of the tokens' weights times a softened IDF."""
    return unit_vectors(tokens, tokens.weights, idf(frequencies) ** np.float32(IDF_POWER))


@dataclass(frozen=True)
class DefaultTracker:
    """What a watch does, on one collection in time order. A score of 0.5 means the same for every story."""

    threshold: float = THRESHOLD

    def scores(self, stories: Sequence[Tokens], collection: Collection) -> NDArray[np.float32]:
        if not stories or not len(collection.tokens):
            return np.zeros((len(collection.tokens), len(stories)), np.float32)
        pool = Pool(story_vectors(collection.tokens, collection.frequencies), collection.topic_ids)
        return judge([Story(story_vectors(each, collection.frequencies)) for each in stories], pool)


def _profiles(sums: csr_array, sizes: NDArray[np.float32], pool: Pool) -> csr_array:
    """The top terms of what each sum of documents holds beyond as many average ones."""
    usual = pool.term_sums[sums.indices] * (sizes / (pool.size + BACKGROUND))[entry_rows(sums)]
    excess = csr_array((np.maximum(sums.data - usual, 0), sums.indices, sums.indptr), sums.shape)
    return top_k(excess, PROFILE_TERMS)


def _leaving_out(profiles: csr_array, parts: Table, pool: Pool) -> Table:
    """Each document's cosine with each profile less its own part, so that it cannot vouch for itself."""
    terms = np.unique(profiles.indices)
    weights, vectors = profiles[:, terms].T.toarray(order="C"), pool.by_term[terms].T
    products = vectors @ weights
    own = (vectors.power(2) @ np.sign(weights)) * parts
    squares = (weights**2).sum(axis=0) - parts * (2 * products - own)
    return np.maximum(products - own, 0) / np.sqrt(np.maximum(squares, SHORTEST**2))


def _is_like_wrong(samples: csr_array, wrong: csr_array, pool: Pool) -> NDArray[np.bool_]:
    """Nearer to a wrong example than to any sample, and close to it or in a topic that only it is in."""
    to_right, to_wrong = (pool.cosines(each).max(axis=1, keepdims=True) for each in (samples, wrong))
    is_wrong_topic = (pool.topic_mean(to_wrong > COPY) > 0) & (pool.topic_mean(to_right > COPY) == 0)
    return ((to_wrong > to_right) & ((to_wrong > CLOSE) | is_wrong_topic))[:, 0]
