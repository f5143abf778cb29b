"""What a pool of documents says about each of some stories."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.track.pool import COPY, Pool, Table
from topictide.track.profiles import BACKGROUND, distinctive, group_sums, leaving_out
from topictide.track.stories import Examples, Stories

# Documents reached less than this have no part in a story.
FAINT = 0.02
# The cosine with an example that shows a story to be present, and is enough for a match. Lower finds a story
# that has drifted further, and lets a watch whose story is absent match whatever is nearest.
CLOSE = 0.3


@dataclass(frozen=True)
class Evidence:
    is_sample: NDArray[np.bool_]
    to_samples: Table
    to_examples: Table  # The cosine with the nearest sample or learned profile.
    to_wrong: Table
    reach: Table
    to_profile: Table  # The cosine with the terms that set the other reached documents apart.
    is_home: NDArray[np.bool_]  # In the topic of a sample, or of an example's nearest document if close.
    # These have one entry for each story.
    has_kin: NDArray[np.bool_]  # The pool has another document from a sample's topic.
    background: NDArray[np.float32]  # `to_profile` for the average document that was not reached.
    tether: NDArray[np.floating]  # The cosine of the reached documents, together, with the nearest example.


def gather(stories: Stories, pool: Pool) -> Evidence:
    (to_samples, is_nearest), (to_wrong, _) = stories.samples.compare(pool), stories.wrong.compare(pool)
    is_sample = to_samples > COPY
    # While the pool holds a sample it holds what was learned too, and would only be fed its own answer.
    learned = stories.learned.only(is_sample.sum(axis=0) == 0)
    to_learned, is_nearest_learned = learned.compare(pool)
    to_examples = np.maximum(to_samples, to_learned) * ~is_sample
    is_free = ~is_sample & (to_wrong <= COPY)
    is_kin = pool.with_topic_mates(is_sample)
    is_kin |= np.column_stack([np.isin(pool.topic_ids, own) for own in stories.topic_ids])
    reach = pool.reach(to_examples * is_free, np.where(is_sample.any(axis=0), is_sample, is_kin))
    parts = np.sqrt(np.minimum(reach, 1)) * ((reach > FAINT) & is_free)
    sums, lengths = group_sums(parts, pool)
    profiles = distinctive(sums + stories.samples.sums(), parts.sum(axis=0), pool)
    to_profile = leaving_out(profiles, parts, pool) * ~is_sample
    background = (to_profile * (1 - parts)).sum(axis=0) / ((1 - parts).sum(axis=0) + BACKGROUND)
    products = np.maximum(_best_products(sums, stories.samples), _best_products(sums, learned))
    tether = products / np.maximum(lengths, FAINT)
    is_host = (is_nearest | is_nearest_learned) & is_free & (to_examples >= CLOSE)
    is_home = is_kin | pool.with_topic_mates(is_host)
    has_kin = (is_kin & is_free).sum(axis=0) > 0
    return Evidence(
        is_sample, to_samples, to_examples, to_wrong, reach, to_profile, is_home, has_kin, background, tether
    )


def _best_products(sums: csr_array, examples: Examples) -> NDArray[np.float32]:
    best = np.zeros(examples.story_count, np.float32)
    np.maximum.at(best, examples.owners, (sums[examples.owners] * examples.vectors).sum(axis=1))
    return best
