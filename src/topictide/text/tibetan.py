"""Tibetan terms: syllables, and pairs of them, since the tsheg does not say where words end."""

import re
from collections.abc import Container
from itertools import pairwise

TSHEG = "\u0f0b"
LETTERS = "\u0f40-\u0fbc"
# Case endings that are written onto a syllable with no tsheg between.
_ENDINGS = re.compile(f"(?<=[{LETTERS}])(?:འིས|འི|འོ|འང|འམ)(?![{LETTERS}])")
_NOMINALISER_CASES = re.compile(f"(?<![{LETTERS}])(པ|པོ)[རས](?![{LETTERS}])")
# They end a word, but neither start one nor stand alone.
SUFFIXES = frozenset({"པ", "བ", "པོ", "བོ", "མོ", "མ"})


def is_tibetan(word: str) -> bool:
    return "\u0f00" <= word[0] <= "\u0fff"


def split_phrase(phrase: str, particles: Container[str]) -> list[str]:
    """The syllables of an unbroken run, each followed by the pair that it starts."""
    syllables = _NOMINALISER_CASES.sub(r"\1", _ENDINGS.sub("", phrase)).split(TSHEG)
    words = []
    for syllable, following in pairwise([*syllables, ""]):
        if syllable and syllable not in particles and syllable not in SUFFIXES:
            words.append(syllable)
            if following and following not in particles:
                words.append(syllable + TSHEG + following)
    return words
