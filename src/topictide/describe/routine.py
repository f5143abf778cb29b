"""Telling templated notices from news: a template keeps its wording while its figures change.

Reprints keep both, and people who write about one thing keep neither.
"""

import re
from collections.abc import Sequence

# Fewer texts than this may be one story whose figures were updated.
LEAST_TEXTS = 4
# Texts compared, and characters of each. A form shows itself early.
MOST_TEXTS, LENGTH = 10, 360
# Two texts fill in one form if this share of one's figures stand in the same wording in the other,
# and at least this many of those, and a third, differ. Lower takes a dateline and a death toll for a form.
SHARED_SLOTS, LEAST_CHANGES = 0.3, 3
# The share of a topic's texts that must be such forms.
FILLED_SHARE = 0.5

# A date is one figure, and so is an address.
_FIGURE = re.compile(r"[0-9༠-༩](?:[0-9༠-༩.:/-]| ?[年月] ?(?=[0-9]))*|https?:[!-~]+")

Slots = dict[str, str]


def is_routine(texts: Sequence[str]) -> bool:
    """Whether a topic's texts are mostly a form, filled in again and again."""
    if len(texts) < LEAST_TEXTS:
        return False
    distinct = list(dict.fromkeys(texts))
    slots = [_slots(text[:LENGTH]) for text in distinct[:: -(-len(distinct) // MOST_TEXTS)]]
    filled = [
        own for own in slots if len(own) >= LEAST_CHANGES and any(_refills(own, other) for other in slots)
    ]
    # Reprints of two versions of one story would otherwise pass for many forms.
    versions = {frozenset(own.values()) for own in filled}
    return len(versions) >= LEAST_TEXTS and len(filled) >= FILLED_SHARE * len(slots)


def _slots(text: str) -> Slots:
    """Each figure, by the wording on either side of it."""
    slots: Slots = {}
    form, at = _FIGURE.sub("\0", text), -1
    reach = 10 if 8 * text.count(" ") > len(text) else 4
    for figure in _FIGURE.findall(text):
        at = form.find("\0", at + 1)
        slots.setdefault(form[max(0, at - reach) : at + reach], figure)
    return slots


def _refills(own: Slots, other: Slots) -> bool:
    shared = own.keys() & other.keys()
    if own is other or len(shared) < max(LEAST_CHANGES, SHARED_SLOTS * len(own)):
        return False
    return sum(own[slot] != other[slot] for slot in shared) >= max(LEAST_CHANGES, len(shared) / 3)
