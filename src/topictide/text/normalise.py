"""One spelling for text that people read as the same."""

import re
import unicodedata
from functools import cache

import opencc

from topictide.text.scripts import HAS_HAN, INVISIBLE

# Folding the commonest by hand lets NFKC pass most Chinese text on its quick check, five times as fast.
_FOLDS = {mark: unicodedata.normalize("NFKC", mark) for mark in "，：；（）！？…\u3000\u00a0"}
_FOLDS |= dict.fromkeys(INVISIBLE, "") | {"’": "'", "‧": "·", "・": "·"}


def fold(text: str) -> str:
    """Simplified script, ordinary widths and one tsheg. Case is kept, since it marks names."""
    if text.isascii():
        return text
    text = fold_forms(text)
    if HAS_HAN.search(text) and _maybe_traditional().search(text):
        return _simplifier().convert(text.replace("\0", " "))
    return text


def fold_forms(text: str) -> str:
    """Fold all but traditional script, which Japanese shares."""
    for mark, folded in _FOLDS.items():
        if mark in text:
            text = text.replace(mark, folded)
    return unicodedata.normalize("NFKC", text)


def normalise(text: str) -> str:
    """The form in which phrases are compared: folded, lower case, single spaces."""
    return " ".join(fold(text).lower().split())


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


@cache
def _maybe_traditional() -> re.Pattern[str]:
    """Finds a character that simplifying could change. Looking is five times as fast as converting."""
    characters = list(map(chr, range(ord("㐀"), ord("鿿") + 1)))
    simplified = _simplifier().convert("\n".join(characters)).split("\n")
    changed = "".join(old for old, new in zip(characters, simplified, strict=True) if old != new)
    return re.compile(f"[{changed}\U00020000-\U0010ffff]")
