"""Holding a clustering to what earlier runs and users have settled, and giving its groups lasting ids."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from topictide.discover.groups import WorkingSet
from topictide.discover.labels import UNPLACED, Labels, commonest, components, group_sizes, renumber
from topictide.discover.parameters import LEAST_SPLIT
from topictide.sparse.neighbours import nearest_among
from topictide.sparse.vectors import entry_rows


@dataclass(frozen=True)
class StoredTopics:
    """For each row of a working set, what is known of the topic that holds it."""

    sizes: NDArray[np.int64]  # Its originals, in the working set or not.
    is_corrected: NDArray[np.bool_]
    is_partial: NDArray[np.bool_]  # Too little of it was read to judge it by.


def keep_continuity(working: WorkingSet, labels: Labels, stored: StoredTopics) -> Labels:
    """Labels in which a topic changes only where new documents give it cause.

    A topic is frozen if it is corrected or partial, or if no new document is grouped with any of it. It then
    keeps all that it has, and gains the groups that it leads. Any other topic takes back the parts that are
    too small to split off, and the group that has most of each of its languages.
    """
    is_stored, size = working.topics != UNPLACED, len(labels)
    if not is_stored.any():
        return labels
    labels, topics = renumber(labels), renumber(working.topics)
    is_met = np.bincount(topics, (np.bincount(labels, ~is_stored) > 0)[labels]) > 0
    is_frozen = is_stored & (stored.is_corrected | stored.is_partial | ~is_met[topics])
    leads = is_stored & (commonest(labels[is_stored], topics[is_stored], size)[labels] == topics)

    part, sides = group_sizes(topics, labels), renumber(topics * size + renumber(working.languages))
    is_alone = (part == np.bincount(labels, is_stored)[labels]) & (2 * part >= group_sizes(labels))
    is_too_small = is_alone & (part < LEAST_SPLIT * stored.sizes)
    returns = leads & (is_frozen | is_too_small | (commonest(sides, labels, size)[sides] == labels))

    homes = np.where(is_frozen, size + topics, commonest(topics, labels, size)[topics])
    kept = components(2 * size, labels[returns], homes[returns])[np.where(is_frozen, homes, labels)]
    return _follow_corrections(working, labels, kept, stored.is_corrected)


def _follow_corrections(
    working: WorkingSet, labels: Labels, kept: Labels, is_corrected: NDArray[np.bool_]
) -> Labels:
    """Where a user has drawn a line through a group, a new document goes with the stored one most like it."""
    is_stored = working.topics != UNPLACED
    is_divided = group_sizes(labels, working.topics) < np.bincount(labels, is_stored)[labels]
    is_disputed = (np.bincount(labels, is_stored & is_corrected & is_divided) > 0)[labels]
    new, old = np.flatnonzero(is_disputed & ~is_stored), np.flatnonzero(is_disputed & is_stored)
    if len(new):
        closest = nearest_among(working.vectors[new], working.vectors[old], 1)
        kept[new[entry_rows(closest)]] = kept[old[closest.indices]]
    return kept


@dataclass(frozen=True)
class Change:
    change: Literal["merge", "split", "move"]
    from_id: int
    to_id: int
    document_count: int


def assign_ids(
    before: Labels,
    labels: Labels,
    counts: NDArray[np.int64],
    sizes: NDArray[np.int64],
    next_id: int,
    anchors: Mapping[int, int],
) -> tuple[Labels, list[Change]]:
    """Each row's topic or thread id, and what happened to the ids that the rows had `before`.

    A row stands for `counts` documents, and `sizes` has the full size of its former group. An id goes where
    most of its rows went, or to its anchor if it has one, and takes along its documents that no row stands
    for. Where several ids go to one label, the one that brings most is kept. Other labels get new ids.
    """
    flows: Counter[tuple[int, int]] = Counter()
    was_placed = before != UNPLACED
    unseen = dict(zip(before[was_placed].tolist(), sizes[was_placed].tolist(), strict=True))
    for former, label, count in zip(*(a[was_placed].tolist() for a in (before, labels, counts)), strict=True):
        flows[former, label] += count
        unseen[former] -= count

    homes = dict(anchors)
    for (former, label), _ in flows.most_common():
        homes.setdefault(former, label)
    flows.update({(former, label): unseen[former] for former, label in homes.items()})
    ids = {label: former for former, label in anchors.items()}
    for former, label in sorted(homes.items(), key=lambda flow: (-flows[flow], flow[0])):
        ids.setdefault(label, former)
    born = [label for label in dict.fromkeys(labels.tolist()) if label not in ids]
    ids.update(zip(born, range(next_id, next_id + len(born)), strict=True))

    changes = [
        Change(
            "merge" if homes[former] == label else "split" if ids[label] >= next_id else "move",
            former,
            ids[label],
            count,
        )
        for (former, label), count in flows.items()
        if ids[label] != former
    ]
    return np.array([ids[label] for label in labels.tolist()], np.int64), changes
