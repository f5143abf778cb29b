"""Holding a method's labels to what earlier runs and users have settled."""

import numpy as np
from numpy.typing import NDArray

from topictide.discover.labels import NO_TOPIC, Labels, commonest, fellows, renumber
from topictide.discover.method import WorkingSet
from topictide.discover.neighbours import nearest_among
from topictide.discover.vectors import entry_rows

# Stored documents leave a topic that otherwise holds together only as a part this large, in documents and
# as a share of it. Lower repairs more early mistakes, and moves more documents that users have seen.
LEAST_PART, LEAST_SHARE = 3, 0.1


def keep_continuity(
    working: WorkingSet, labels: Labels, is_corrected: NDArray[np.bool_], is_glimpsed: NDArray[np.bool_]
) -> Labels:
    """Labels in which a topic changes only where new documents give it cause.

    The flags mark the rows of topics that a user has corrected, and of topics of which too little is in
    view. Such a topic may gain documents, but keeps all that it has, as does one that no new document meets.
    """
    is_held = working.topics != NO_TOPIC
    held = np.flatnonzero(is_held)
    if not len(held):
        return labels
    labels, topics, size = renumber(labels), renumber(working.topics), len(labels)
    has_new = np.bincount(labels, ~is_held, size) > 0
    is_met = np.bincount(topics, has_new[labels], size) > 0
    is_fixed = is_held & (is_corrected | is_glimpsed | ~is_met[topics])

    # A fixed topic has a label of its own, which the groups in which it has the most documents take too.
    owners = commonest(labels[held], topics[held], np.ones(len(held)), size)
    is_owned = (owners >= 0) & (np.bincount(topics, is_fixed, size) > 0)[owners]
    kept = np.where(is_owned[labels], size + owners[labels], labels)
    kept[is_fixed] = size + topics[is_fixed]

    homes = commonest(topics[held], kept[held], np.ones(len(held)), size)[topics]
    part, whole = fellows(topics, kept), fellows(topics)
    holds_together = 2 * np.bincount(topics, kept == homes)[topics] > whole
    strays = is_held & holds_together & (part < np.maximum(LEAST_PART, LEAST_SHARE * whole))
    kept[strays] = homes[strays]

    # Where a user has drawn a line through a group, a new document goes with the stored one most like it.
    is_divided = np.bincount(labels, is_held & (topics != owners[labels]), size) > 0
    is_disputed = (is_divided & (np.bincount(labels, is_held & is_corrected, size) > 0))[labels]
    new, old = np.flatnonzero(is_disputed & ~is_held), np.flatnonzero(is_disputed & is_held)
    if len(new):
        closest = nearest_among(working.vectors[new], working.vectors[old], 1)
        kept[new[entry_rows(closest)]] = kept[old[closest.indices]]
    return kept
