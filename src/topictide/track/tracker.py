"""What every tracker is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from topictide.text.tokens import Frequencies, Tokens


@dataclass(frozen=True)
class Collection:
    """The documents to judge. A tracker that has no use for topics ignores them."""

    tokens: Tokens
    frequencies: Frequencies
    topic_ids: NDArray[np.integer]


class Tracker(Protocol):
    """Scores documents against stories. A document matches when its score reaches `threshold`."""

    @property
    def threshold(self) -> float: ...

    def scores(self, stories: Sequence[Tokens], collection: Collection) -> NDArray[np.float32]:
        """A row for each document and a column for each story, which is given as its samples' tokens."""
        ...


def decisions(tracker: Tracker, stories: Sequence[Tokens], collection: Collection) -> NDArray[np.bool_]:
    """Whether each document, a row, matches each story, a column."""
    return tracker.scores(stories, collection) >= tracker.threshold
