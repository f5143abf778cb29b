"""Holding a method's labels to what earlier runs and users have settled."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topictide.discover.labels import NO_TOPIC, Labels, commonest, fellows, renumber
from topictide.discover.method import WorkingSet
from topictide.sparse.neighbours import nearest_among
from topictide.sparse.vectors import entry_rows

# Documents leave a topic only for better company, or as this share of it. Lower repairs more early
# mistakes, and lets a topic that was only just accepted crumble when the next run sees it differently.
LEAST_SHARE = 0.15


@dataclass(frozen=True)
class Standing:
    """Of each row's topic."""

    sizes: NDArray[np.int64]  # Its originals, in view or not.
    is_corrected: NDArray[np.bool_]
    is_glimpsed: NDArray[np.bool_]  # Too little of it is in view to judge it by.


def keep_continuity(working: WorkingSet, labels: Labels, standing: Standing) -> Labels:
    """Labels in which a topic changes only where new documents give it cause."""
    if np.all(working.topics == NO_TOPIC):
        return labels
    labels = renumber(labels)
    kept = _hold_fixed(working.topics, labels, standing.is_corrected | standing.is_glimpsed)
    kept = _return_crumbs(working.topics, kept, standing.sizes)
    return _follow_corrections(working, labels, kept, standing.is_corrected)


def _hold_fixed(topics: Labels, labels: Labels, is_fixed: NDArray[np.bool_]) -> Labels:
    """A topic that is fixed, or that no new document meets, keeps all it has and any group that it leads."""
    is_held, topics, size = topics != NO_TOPIC, renumber(topics), len(labels)
    has_new = np.bincount(labels, ~is_held) > 0
    is_met = np.bincount(topics, has_new[labels]) > 0
    is_fixed = is_held & (is_fixed | ~is_met[topics])
    leaders = commonest(labels[is_held], topics[is_held], size)[labels]
    is_led = (leaders >= 0) & (np.bincount(topics, is_fixed) > 0)[leaders]
    return np.where(is_fixed, size + topics, np.where(is_led, size + leaders, labels))


def _return_crumbs(topics: Labels, labels: Labels, sizes: NDArray[np.int64]) -> Labels:
    """A group that is mostly a small part of one topic rejoins that topic, with its new documents."""
    is_held, topics = topics != NO_TOPIC, renumber(topics)
    homes = commonest(topics[is_held], labels[is_held], len(labels))[topics]
    part = fellows(topics, labels)
    is_alone = part == np.bincount(labels, is_held)[labels]
    is_crumb = is_held & is_alone & (2 * part >= fellows(labels)) & (part < LEAST_SHARE * sizes)
    renamed = np.arange(labels.max() + 1)
    renamed[labels[is_crumb]] = homes[is_crumb]
    return renamed[labels]


def _follow_corrections(
    working: WorkingSet, labels: Labels, kept: Labels, is_corrected: NDArray[np.bool_]
) -> Labels:
    """Where a user has drawn a line through a group, a new document goes with the stored one most like it."""
    is_held = working.topics != NO_TOPIC
    is_divided = fellows(labels, working.topics) < np.bincount(labels, is_held)[labels]
    is_disputed = (np.bincount(labels, is_held & is_corrected & is_divided) > 0)[labels]
    new, old = np.flatnonzero(is_disputed & ~is_held), np.flatnonzero(is_disputed & is_held)
    if len(new):
        closest = nearest_among(working.vectors[new], working.vectors[old], 1)
        kept[new[entry_rows(closest)]] = kept[old[closest.indices]]
    return kept
