"""One round of discovery: from a batch of new and stored documents to where each now belongs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.discover.continuity import Standing, keep_continuity
from topictide.discover.identity import Change, identify
from topictide.discover.labels import NO_TOPIC, Labels, fellows
from topictide.discover.method import Method, WorkingSet
from topictide.discover.recall import key_terms
from topictide.discover.reprints import find_originals, vectorise_distinct
from topictide.text.tokens import Frequencies, Kind, Tokens


@dataclass(frozen=True)
class Batch:
    """Documents in time order, the undated last. The `topic_` arrays describe each one's present topic."""

    tokens: Tokens
    days: NDArray[np.float64]
    is_new: NDArray[np.bool_]  # Not yet placed with its present words.
    is_pinned: NDArray[np.bool_]
    counts: NDArray[np.int64]  # Itself and the stored reprints that follow it.
    topics: Labels
    topic_sizes: NDArray[np.int64]
    topic_originals: NDArray[np.int64]  # This and the next count only settled documents.
    topic_seeds: NDArray[np.int64]
    topic_waiting: NDArray[np.int64]  # Documents still to be placed again, in this batch or a later one.
    topic_is_corrected: NDArray[np.bool_]


@dataclass(frozen=True)
class Placing:
    topics: Labels
    originals: Labels  # The row that each row copies, or itself.
    keys: csr_array
    changes: list[Change]


def place(batch: Batch, frequencies: Frequencies, method: Method, next_id: int) -> Placing:
    originals = find_originals(batch.tokens, frequencies, batch.days, batch.is_new)
    held = np.where(batch.is_new & ~batch.is_pinned, NO_TOPIC, batch.topics)
    everyone = np.arange(len(held))
    leaders = np.where(batch.is_pinned, everyone, originals)
    rows = np.flatnonzero(leaders == everyone)
    vectors = vectorise_distinct(batch.tokens, frequencies, rows, batch.counts)
    working = WorkingSet(vectors, batch.days[rows], held[rows], frequencies.kinds >= Kind.NAME)
    is_glimpsed = fellows(working.topics) < batch.topic_seeds[rows]
    standing = Standing(batch.topic_originals[rows], batch.topic_is_corrected[rows], is_glimpsed)
    places = np.searchsorted(rows, leaders)
    labels = keep_continuity(working, method(working), standing)[places]

    was_placed = batch.topics != NO_TOPIC
    sizes = dict(zip(batch.topics[was_placed].tolist(), batch.topic_sizes[was_placed].tolist(), strict=True))
    topics, changes = identify(
        batch.topics, labels, batch.counts, sizes, _anchors(batch, held, labels), next_id
    )
    return Placing(topics, originals, key_terms(vectors)[places], changes)


def _anchors(batch: Batch, held: Labels, labels: Labels) -> dict[int, int]:
    """The labels of the topics that must keep their ids: the corrected, and those that mostly wait."""
    mostly_waits = batch.topic_waiting > 2 * fellows(batch.topics)
    rows = np.flatnonzero(batch.topic_is_corrected | mostly_waits)
    # With no settled document in view, the topic stays where it is: at a label that no row has.
    anchors = {topic: -topic for topic in np.setdiff1d(batch.topics[rows], held).tolist()}
    corrected = np.flatnonzero(batch.topic_is_corrected & (held != NO_TOPIC))
    return anchors | dict(zip(held[corrected].tolist(), labels[corrected].tolist(), strict=True))
