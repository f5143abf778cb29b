"""From a method's labels to lasting topic ids, with the merges, splits and moves that they imply."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

NO_TOPIC = -1


@dataclass(frozen=True)
class Change:
    change: Literal["merge", "split", "move"]
    from_topic_id: int
    to_topic_id: int
    document_count: int


def identify(
    before: NDArray[np.int64], labels: NDArray[np.int64], counts: NDArray[np.int64], next_id: int
) -> tuple[NDArray[np.int64], list[Change]]:
    """Each row's topic id, and what happened to the topics in `before`.

    A row stands for `counts` documents. A topic goes where most of its documents went; where several
    topics go to one label, the one that brings most keeps its id. Other labels get ids from `next_id` up.
    """
    flows: Counter[tuple[int, int]] = Counter()
    was_placed = before != NO_TOPIC
    for topic, label, count in zip(*(a[was_placed].tolist() for a in (before, labels, counts)), strict=True):
        flows[topic, label] += count

    homes: dict[int, int] = {}
    ids: dict[int, int] = {}
    for topic, label in sorted(flows, key=lambda flow: (-flows[flow], flow[0])):
        if topic not in homes:
            homes[topic] = label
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
