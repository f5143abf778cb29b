"""What a pool of documents says about each of some stories."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from topictide.discover.vectors import entry_rows, heaviest, unit_rows
from topictide.track.pool import COPY, Pool, Table

# More terms follow a story's side-lines, and its neighbours' too.
PROFILE_TERMS = 50
# Documents reached less than this have no part in a story's profile.
FAINT = 0.02
# A document's time is this share of the pool around it. Stories of fewer documents than STEADY say
# little by their timing.
NEARBY, STEADY = 0.1, 5
# Documents added to the background, so that a pool which is nearly all one story has one.
BACKGROUND = 10


@dataclass(frozen=True)
class Story:
    """Examples of a story, as rows of unit vectors."""

    samples: csr_array
    wrong: csr_array  # What a user said is not this story.
    learned: csr_array  # Its profile when it was last seen: one row, or none.


@dataclass(frozen=True)
class Evidence:
    """Tables have a row for each document, and all else an entry for each story."""

    is_sample: NDArray[np.bool_]
    to_examples: Table  # The cosine with the nearest sample or learned profile.
    to_wrong: Table
    reach: Table
    to_profile: Table  # The cosine with the terms that set the other reached documents apart.
    background: NDArray[np.float32]  # The same, for the average document that was not reached.
    timing: Table  # The log of how much more than usual the story is in the news around the document.
    tether: NDArray[np.float32]  # The cosine of the reached documents, together, with the nearest example.


def gather(stories: Sequence[Story], pool: Pool) -> Evidence:
    samples, learned = [story.samples for story in stories], [story.learned for story in stories]
    to_samples, to_wrong = nearest_example(pool, samples), nearest_example(pool, [s.wrong for s in stories])
    is_sample = to_samples > COPY
    # While the pool holds a sample it holds what was learned too, and would only be fed its own answer.
    learned = [
        rows[:0] if is_held else rows for rows, is_held in zip(learned, is_sample.any(axis=0), strict=True)
    ]
    to_examples = np.maximum(to_samples, nearest_example(pool, learned)) * ~is_sample
    reach = pool.reach(to_examples * (to_wrong < to_examples), is_sample)
    parts = np.sqrt(np.minimum(reach, 1)) * ((reach > FAINT) & ~is_sample & (to_wrong <= to_examples))
    centres = csr_array(parts.T) @ pool.vectors
    profiles = distinctive(centres + sum_examples(samples), parts.sum(axis=0), pool)
    to_profile = _leaving_out(profiles, parts, pool) * ~is_sample
    background = (to_profile * (1 - parts)).sum(axis=0) / ((1 - parts).sum(axis=0) + BACKGROUND)
    centres = unit_rows(centres)
    return Evidence(
        is_sample,
        to_examples,
        to_wrong,
        reach,
        to_profile,
        background,
        _timing(parts),
        np.maximum(_tethers(centres, samples), _tethers(centres, learned)),
    )


def nearest_example(pool: Pool, examples: Sequence[csr_array]) -> Table:
    """Each document's cosine with the nearest example of each story; 0 for a story that has none."""
    stacked, owners = _stack(examples)
    nearest = np.zeros((pool.size, len(examples)), np.float32)
    # The first examples of all stories, then the second ones: few products, and bounded memory.
    turns = np.arange(len(owners)) - np.searchsorted(owners, owners)
    for turn in np.unique(turns):
        rows = np.flatnonzero(turns == turn)
        nearest[:, owners[rows]] = np.maximum(nearest[:, owners[rows]], pool.cosines(stacked[rows]))
    return nearest


def _stack(examples: Sequence[csr_array]) -> tuple[csr_array, NDArray[np.intp]]:
    """All stories' examples in one matrix, and the story of each row."""
    return vstack(examples, "csr"), np.repeat(np.arange(len(examples)), [rows.shape[0] for rows in examples])


def sum_examples(examples: Sequence[csr_array]) -> csr_array:
    stacked, owners = _stack(examples)
    entries = (stacked.data, (owners[entry_rows(stacked)], stacked.indices))
    return csr_array(entries, shape=(len(examples), stacked.shape[1]))


def _tethers(centres: csr_array, examples: Sequence[csr_array]) -> NDArray[np.float32]:
    stacked, owners = _stack(examples)
    tethers = np.zeros(len(examples), np.float32)
    np.maximum.at(tethers, owners, (centres[owners] * stacked).sum(axis=1))
    return tethers


def distinctive(sums: csr_array, sizes: NDArray[np.float32], pool: Pool) -> csr_array:
    """The heaviest of what each sum holds beyond as many average documents."""
    average = pool.by_term.sum(axis=1) / (pool.size + BACKGROUND)
    sums.data = np.maximum(sums.data - average[sums.indices] * sizes[entry_rows(sums)], 0)
    sums.eliminate_zeros()
    return heaviest(sums, PROFILE_TERMS)


def _leaving_out(profiles: csr_array, parts: Table, pool: Pool) -> Table:
    """Cosines with the profiles, such that no document vouches for itself."""
    terms = np.unique(profiles.indices)
    profiles, by_term = profiles[:, terms], pool.by_term[terms]
    products = (profiles @ by_term).T.toarray(order="C")
    own = (profiles.sign() @ by_term.power(2)).T.toarray(order="C") * parts
    squares = profiles.power(2).sum(axis=1) - parts * (2 * products - own)
    return np.maximum(products - own, 0) / np.sqrt(np.maximum(squares, 0.25))


def _timing(parts: Table) -> Table:
    size = len(parts)
    totals = np.concatenate([np.zeros_like(parts[:1]), parts.cumsum(axis=0)])
    width = max(1, int(size * NEARBY))
    firsts = np.clip(np.arange(size) - width // 2, 0, size - width)
    nearby = np.maximum(totals[firsts + width] - totals[firsts] - parts, 0)
    return np.log((nearby + STEADY) / (totals[-1] * (width / size) + STEADY))
