"""What a method of discovery is given, and what it gives back."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.discover.labels import Labels


@dataclass(frozen=True)
class WorkingSet:
    """The new documents and the stored ones that may bear on them, in time order and without reprints."""

    vectors: csr_array
    days: NDArray[np.float64]  # Since 1970; NaN if undated.
    topics: Labels  # The topic that holds each document; NO_TOPIC for one that is to be placed.
    is_name: NDArray[np.bool_]  # For each term.

    def __len__(self) -> int:
        return len(self.days)


class Method(Protocol):
    """Labels every row, with any numbers from 0 up. Ids, history and corrections are not its concern."""

    def __call__(self, working: WorkingSet, /) -> Labels: ...
