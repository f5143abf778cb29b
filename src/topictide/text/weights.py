"""How much a term says about its document, before its rarity is known."""

import numpy as np
from numpy.typing import NDArray

from topictide.text.tokens import Place

# Each of these places counts as this many occurrences. More lets one headline word outvote the text.
HEAD_OCCURRENCES = 3
# For being a name, and again for appearing early.
EMPHASIS = 1.5


def _by_places() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """For every combination of places: the occurrences it adds, and the factor it brings."""
    places = np.arange(256)
    heads = sum((places & place) > 0 for place in (Place.TITLE, Place.KEYWORDS, Place.DESCRIPTION))
    is_early = (places & (Place.TITLE | Place.LEAD | Place.FIRST_THIRD)) > 0
    factors = np.where(is_early, EMPHASIS, 1) * np.where(places & Place.NAMED, EMPHASIS, 1)
    return np.asarray(heads * (HEAD_OCCURRENCES - 1), np.float32), factors.astype(np.float32)


def weigh(counts: NDArray[np.uint8], places: NDArray[np.uint8]) -> NDArray[np.float32]:
    added, factors = _by_places()
    return (1 + np.log(counts + added[places])) * factors[places]
