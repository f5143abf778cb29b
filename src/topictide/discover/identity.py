"""From labels to lasting topic ids, with the merges, splits and moves that they imply."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from topictide.discover.labels import NO_TOPIC, Labels


@dataclass(frozen=True)
class Change:
    change: Literal["merge", "split", "move"]
    from_topic_id: int
    to_topic_id: int
    document_count: int


def identify(
    before: Labels,
    labels: Labels,
    counts: NDArray[np.int64],
    sizes: Mapping[int, int],
    anchors: Mapping[int, int],
    next_id: int,
) -> tuple[Labels, list[Change]]:
    """Each row's topic id, and what happened to the topics in `before`, whose full `sizes` are given.

    A row stands for `counts` documents. A topic goes where most of its rows went, or to its anchor if it
    has one, and takes along its documents that no row stands for. Where several topics go to one label,
    the one that brings most keeps its id. Other labels get ids from `next_id` up.
    """
    flows: Counter[tuple[int, int]] = Counter()
    unseen = dict(sizes)
    was_placed = before != NO_TOPIC
    for topic, label, count in zip(*(a[was_placed].tolist() for a in (before, labels, counts)), strict=True):
        flows[topic, label] += count
        unseen[topic] -= count

    homes = dict(anchors)
    for (topic, label), _ in flows.most_common():
        homes.setdefault(topic, label)
    flows.update({(topic, label): unseen[topic] for topic, label in homes.items()})
    ids = {label: topic for topic, label in anchors.items()}
    for topic, label in sorted(homes.items(), key=lambda flow: (-flows[flow], flow[0])):
        ids.setdefault(label, topic)
    born = [label for label in dict.fromkeys(labels.tolist()) if label not in ids]
    ids.update(zip(born, range(next_id, next_id + len(born)), strict=True))

    changes = [
        Change(
            "merge" if homes[topic] == label else "split" if ids[label] >= next_id else "move",
            topic,
            ids[label],
            count,
        )
        for (topic, label), count in flows.items()
        if ids[label] != topic
    ]
    return np.array([ids[label] for label in labels.tolist()], np.int64), changes
