"""Discovery in one batch of tokenised documents, with nothing stored: for scoring and fitting methods."""

import numpy as np
from numpy.typing import NDArray

from topictide.discover.labels import NO_TOPIC, Labels, renumber
from topictide.discover.method import Method, WorkingSet
from topictide.discover.neighbour_vote import NeighbourVote
from topictide.discover.reprints import find_originals, vectorise_distinct
from topictide.text.tokens import Frequencies, Kind, Tokens


def first_working_set(
    tokens: Tokens, frequencies: Frequencies, days: NDArray[np.float64]
) -> tuple[WorkingSet, Labels]:
    """As a first run would see these documents, and the row in it of each one or of its original."""
    originals = find_originals(tokens, frequencies, days, np.ones(len(days), bool))
    rows = np.unique(originals)
    vectors = vectorise_distinct(tokens, frequencies, rows, np.ones(len(days), np.int64))
    working = WorkingSet(vectors, days[rows], np.full(len(rows), NO_TOPIC), frequencies.kinds >= Kind.NAME)
    return working, renumber(originals)


def discover_labels(
    tokens: Tokens, frequencies: Frequencies, days: NDArray[np.float64], method: Method | None = None
) -> Labels:
    """A label for each document. They are in time order; `days` count from 1970, and are NaN if unknown."""
    working, rows = first_working_set(tokens, frequencies, days)
    return (method or NeighbourVote())(working)[rows]
