"""Telling templated notices from news: a template keeps its wording while its figures change.

Reprints keep both, and people who write about one thing keep neither.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

# Fewer texts than this may be one story whose figures were updated.
LEAST_TEXTS = 3
MOST_TEXTS = 12
# A text is filled in if this many of its figures, and this share of them, differ in another text that has
# the same words around them. Lower takes a dateline and a casualty count for a template.
LEAST_SLOTS, SLOT_SHARE = 4, 0.4
# The share of a topic's texts that must be filled in.
FILLED_SHARE = 0.5

_FIGURE = re.compile(r"([0-9༠-༩]+(?:[.,:][0-9]+)*)")


def is_routine(texts: Sequence[str]) -> bool:
    """Whether a topic's texts are mostly one form, filled in again and again."""
    distinct = list(dict.fromkeys(texts))
    if len(distinct) < LEAST_TEXTS:
        return False
    slots = [_slots(text) for text in distinct[:: -(-len(distinct) // MOST_TEXTS)]]
    fillings: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for own in slots:
        for frame, figure in own.items():
            fillings[frame].add(figure)
    filled = sum(
        sum(len(fillings[frame]) > 1 for frame in own) >= max(LEAST_SLOTS, SLOT_SHARE * len(own))
        for own in slots
    )
    return filled >= max(LEAST_TEXTS, FILLED_SHARE * len(slots))


def _slots(text: str) -> dict[tuple[str, str], str]:
    """Each figure, by the wording on either side of it."""
    parts = _FIGURE.split(text)
    reach = 10 if text.isascii() else 4
    return {
        (parts[at - 1][-reach:], parts[at + 1][: reach // 2]): parts[at]
        for at in range(len(parts) - 2, 0, -2)
    }
