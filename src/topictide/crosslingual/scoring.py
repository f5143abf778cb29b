"""How alike two sides in different languages are: the TF-IDF cosine of their profiles, with discounts.

The discounts are ours: for resting on one key, for lying far apart in time, and for having different names.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.crosslingual.profiles import IS_NAME, IS_SOUND, Profiles

# Weights are flattened by these powers, so that many shared keys count for more than a few heavy ones.
WEIGHT_POWER, IDF_POWER = 0.6, 0.45
# IDF is computed as if each language had so many more sides. Otherwise no key of a few would be rare.
UNSEEN_SIDES = 50
# A profile with fewer keys cannot reach a full score. Lower lets two shared numbers make a story.
FULL_KEYS = 10
# A score falls to FAR of itself as the sides' documents lie more than about DAYS apart.
FAR, DAYS = 0.4, 10.0
# A score falls to UNNAMED of itself as the share of names that the sides have in common falls below NAMED.
UNNAMED, NAMED = 0.25, 0.3

Rows = NDArray[np.integer]
Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Sides:
    """A row for each side. If one side of a topic is here, all are."""

    profiles: Profiles
    topic_ids: Rows
    languages: Rows  # Numbered from 0.
    sizes: Rows
    days: NDArray[np.float64]  # A few quantiles of its documents' times; NaN if they have none.
    is_changed: NDArray[np.bool_]
    is_pinned: NDArray[np.bool_]  # A user has corrected its topic.
    is_parted: NDArray[np.bool_]  # A user has split its topic from its other languages.


class Scorer:
    def __init__(self, sides: Sides) -> None:
        profiles, self._days, total = sides.profiles, sides.days, len(sides.sizes)
        keys, columns = np.unique(profiles.keys & ~np.uint32(IS_NAME), return_inverse=True)
        rows = np.repeat(np.arange(total, dtype=np.int32), np.diff(profiles.starts))
        # A key is as common as it is in the language that uses it most.
        shares = [
            (np.bincount(columns[sides.languages[rows] == language], minlength=len(keys)) + 0.5)
            / (count + UNSEEN_SIDES)
            for language, count in enumerate(np.bincount(sides.languages))
        ]
        idf = -np.log(np.max(shares, axis=0))
        squares = (profiles.weights**WEIGHT_POWER * idf[columns] ** IDF_POWER) ** 2
        # A sound is another way to match a name, so it adds nothing to a profile's length.
        is_counted = (profiles.keys & IS_SOUND) == 0
        fullness = np.minimum(np.bincount(rows, is_counted, total) / FULL_KEYS, 1)
        squares *= (fullness / np.maximum(np.bincount(rows, squares * is_counted, total), 1e-9))[rows]
        names = squares * (profiles.keys & IS_NAME)
        entries, shape = (rows, columns.astype(np.int32)), (total, len(keys))
        self.vectors = csr_array((squares.astype(np.float32), entries), shape).sqrt()
        self._names = csr_array((names, entries), shape)
        self._name_totals = np.bincount(rows, names * is_counted, total)

    def score(self, left: Rows, right: Rows) -> Scores:
        shared = self.vectors[left] * self.vectors[right]
        # One shared key is a shared subject, not a shared story.
        cosines = shared.sum(axis=1) - shared.max(axis=1).toarray().ravel()
        gaps = np.abs(self._days[left][:, :, None] - self._days[right][:, None, :])
        one_way, other_way = (np.exp(-gaps.min(axis=axis) / DAYS).mean(axis=1) for axis in (1, 2))
        return cosines * _discount(np.sqrt(one_way * other_way), FAR)

    def name_discounts(self, left: Rows, right: Rows) -> Scores:
        """Two earthquakes share their words and not their names. One side's names should be in the other."""
        with np.errstate(invalid="ignore", divide="ignore"):
            shares = [
                (self._names[one] * (self.vectors[other] > 0)).sum(axis=1) / self._name_totals[one]
                for one, other in ((left, right), (right, left))
            ]
        return _discount(np.maximum(*shares) / NAMED, UNNAMED)


def _discount(agreement: Scores, least: float) -> Scores:
    """From `least` at no agreement to 1 at full. What is unknown is no disagreement."""
    return least + (1 - least) * np.minimum(np.nan_to_num(agreement, nan=1), 1)
