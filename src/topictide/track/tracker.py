"""What every tracker is given and gives back, and the term weighting that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.sparse.vectors import unit_rows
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


def idf(frequencies: Frequencies) -> NDArray[np.float32]:
    return np.log((frequencies.document_total + 1) / (frequencies.document_counts + 0.5), dtype=np.float32)


def unit_vectors(tokens: Tokens, weights: NDArray[np.float32], by_term: NDArray[np.float32]) -> csr_array:
    """A row for each document, from a weight for each of its tokens and a factor for each term."""
    # scipy sorts its indices in place, so it must not share the caller's.
    entries = (weights * by_term[tokens.term_ids], tokens.term_ids.copy(), tokens.starts.astype(np.int32))
    return unit_rows(csr_array(entries, shape=(len(tokens), len(by_term))))
