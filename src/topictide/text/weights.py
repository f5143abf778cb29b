"""How much a term says about its document, before its rarity is known."""

import numpy as np
from numpy.typing import NDArray

from topictide.text.tokens import Place

# What an occurrence counts as in each of these places. More lets one headline word outvote the text.
HEAD_OCCURRENCES = {Place.TITLE: 5, Place.KEYWORDS: 3, Place.DESCRIPTION: 3}
# For appearing in the title or lead, for appearing early, and for being a name. More for names
# joins unrelated matters at one place; less joins the same kind of event at different places.
OPENING, EARLY, NAME = 1.3, 1.2, 1.2
# A learned name gives about three terms, which should together weigh little more than one.
COMPOUND = 0.7


def _by_places() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """For every combination of places: the occurrences it adds, and the factor it brings."""
    places = np.arange(256)
    added = sum(((places & place) > 0) * (count - 1) for place, count in HEAD_OCCURRENCES.items())
    opening = Place.TITLE | Place.LEAD
    factors = (
        np.where(places & opening, OPENING, 1)
        * np.where(places & (opening | Place.FIRST_THIRD), EARLY, 1)
        * np.where(places & Place.NAMED, NAME, 1)
        * np.where(places & Place.COMPOUND, COMPOUND, 1)
    )
    return np.asarray(added, np.float32), factors.astype(np.float32)


def weigh(counts: NDArray[np.uint8], places: NDArray[np.uint8]) -> NDArray[np.float32]:
    added, factors = _by_places()
    return (1 + np.log(counts + added[places])) * factors[places]
