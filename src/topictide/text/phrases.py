"""Patterns that find a phrase in text as it was stored: in either script, any width and any case."""

import re
from collections import defaultdict
from functools import cache

from topictide.text.normalise import fold, normalise
from topictide.text.scripts import HAS_HAN, INVISIBLE, TIBETAN, TSHEG, is_tibetan

_SPACES = " \t\r\n\u00a0\u2009\u202f\u3000"
# Latin, Tibetan, punctuation, Han, and the compatibility and full-width forms.
_FOLDED_RANGES = ((0xA1, 0x250), (0xF00, 0x1000), (0x2010, 0x2028), (0x2E80, 0xA000), (0xF900, 0xFFF0))


@cache
def spellings() -> dict[str, str]:
    """For each character, the others that fold to it."""
    characters = [chr(code) for start, stop in _FOLDED_RANGES for code in range(start, stop)]
    found: defaultdict[str, str] = defaultdict(str)
    for character, folded in zip(characters, fold("\n".join(characters)).split("\n"), strict=True):
        if folded != character:
            found[folded.lower()] += character
    return dict(found)


def phrase_pattern(phrase: str) -> str:
    """A pattern that both RE2 and Python read. Its one group is the phrase.

    Spelled words match whole, with or without an ending.
    """
    phrase = normalise(phrase).strip(TSHEG + "། ")
    if not phrase:
        return r"[^\s\S]"
    # Chinese is often wrapped or spaced in mid-word.
    gap = f"[{INVISIBLE}{_SPACES if HAS_HAN.search(phrase) else ''}]*"
    body = gap.join(map(_character, phrase))
    before, after = _inside(phrase[0]), _inside(phrase[-1])
    ending = "འིས|འི|འོ|འང|འམ|ར|ས" if is_tibetan(phrase[-1]) else "s|es|d|ed|ing"
    return "".join(
        [
            "(?i)",
            f"(?:^|[^{before}])" if before else "",
            f"({body}(?:{ending})?)(?:$|[^{after}])" if after else f"({body})",
        ]
    )


def _character(character: str) -> str:
    if character == " ":
        return f"[{_SPACES}]+"
    others = spellings().get(character, "")
    return f"[{re.escape(character)}{others}]" if others else re.escape(character)


def _inside(character: str) -> str:
    """The characters that would make this one part of a longer word."""
    if is_tibetan(character):
        return TIBETAN
    return "a-z0-9" if character.isascii() and character.isalnum() else ""
