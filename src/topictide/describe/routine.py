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

# Each figure by the wording on either side of it, and all the figures.
Slots = tuple[dict[str, str], frozenset[str]]


def is_routine(texts: Sequence[str]) -> bool:
    """Whether a topic's texts are mostly a form, filled in again and again."""
    if len(texts) < LEAST_TEXTS:
        return False
    distinct = list(dict.fromkeys(texts))
    slots = [_slots(text[:LENGTH]) for text in distinct[:: -(-len(distinct) // MOST_TEXTS)]]
    filled = [own for own in slots if any(_refills(own, other) for other in slots if other is not own)]
    # Reprints of two versions of one story would otherwise pass for many forms.
    versions = {figures for _, figures in filled}
    return len(versions) >= LEAST_TEXTS and len(filled) >= FILLED_SHARE * len(slots)


def _slots(text: str) -> Slots:
    slots: dict[str, str] = {}
    figures = _FIGURE.findall(text)
    form, at = _FIGURE.sub("\0", text), -1
    reach = 10 if 8 * text.count(" ") > len(text) else 4
    for figure in figures:
        at = form.find("\0", at + 1)
        slots.setdefault(form[max(0, at - reach) : at + reach], figure)
    return slots, frozenset(figures)


def _refills(own: Slots, other: Slots) -> bool:
    shared = own[0].keys() & other[0].keys()
    if len(shared) < max(LEAST_CHANGES, SHARED_SLOTS * len(own[0])):
        return False
    # Two reports of one set of statistics give the same figures in another order.
    changes = sum(own[0][slot] not in other[1] for slot in shared)
    return changes >= max(LEAST_CHANGES, len(shared) / 3)
