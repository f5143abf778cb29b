"""One spelling for text that people read as the same."""

import re
import unicodedata
from functools import cache

import opencc

HAN = "\u3400-\u9fff\U00020000-\U000323af"
HAS_HAN = re.compile(f"[{HAN}]")
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
# Folding the commonest by hand lets NFKC pass most Chinese text on its quick check, five times as fast.
_FOLDS = {mark: unicodedata.normalize("NFKC", mark) for mark in "，：；（）！？…\u3000\u00a0"}
_FOLDS |= dict.fromkeys(INVISIBLE, "") | {"’": "'", "‧": "·", "・": "·"}


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def fold(text: str) -> str:
    """Simplified script, ordinary widths and one tsheg. Case is kept, since it marks names."""
    if text.isascii():
        return text
    for mark, folded in _FOLDS.items():
        text = text.replace(mark, folded)
    text = unicodedata.normalize("NFKC", text)
    return _simplifier().convert(text.replace("\0", " ")) if HAS_HAN.search(text) else text


def normalise(text: str) -> str:
    """The form in which phrases are compared: folded, lower case, single spaces."""
    return " ".join(fold(text).lower().split())
