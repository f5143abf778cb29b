"""The sound of a name, as a key that its English spelling and its Chinese transcription share.

Like Soundex, a key is the name's consonants in broad classes. The classes are ours, and follow what Chinese
transcription keeps: it does not tell r from l, and blurs both after a vowel.
"""

import re
from collections.abc import Sequence
from itertools import product

# Shorter keys are shared by too many names.
LEAST_CONSONANTS = 3
# Tells a sound from a word.
MARK = "~"

_SPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        ("ph", "f"),
        ("x", "ks"),
        ("ch(?=[lr])|ck|kh", "k"),
        ("t?s?ch|sh|t[sz]|zh|c(?=[eiy])|dg", "s"),
        ("(?<=[aeiouy])(?:gh|w|[lr]+)(?![aeiouylr])", ""),
        ("(?:ng|m)(?![aeiouym])", "n"),
    ]
]
_CLASSES = str.maketrans("bdgcqrvwzj", "ptkkklffss", "aeiouyh")
_SYLLABLE = re.compile("([b-df-hj-np-tw-z]?)h?[aeiouv]*(n?)")
# These initials stand for sounds of two classes: 基 is "ki" and 吉 "ji"; 西 is "si" and 希 "hi".
_PINYIN_INITIALS = {"j": "ks", "q": "s", "c": "s", "x": ("s", "")}
_DOUBLED = re.compile(r"(.)\1+")


def english_sound(name: str) -> list[str]:
    """The key of a name in lower case, if it is long enough to have one."""
    for spelling, sound in _SPELLINGS:
        name = spelling.sub(sound, name)
    return _keys([_DOUBLED.sub(r"\1", name)])


def chinese_sounds(syllables: Sequence[str]) -> list[str]:
    """The keys that a name in toneless pinyin could stand for."""
    choices: list[Sequence[str]] = []
    for syllable in syllables:
        if parts := _SYLLABLE.match(syllable):
            choices += [_PINYIN_INITIALS.get(parts[1], [parts[1]]), [parts[2]]]
    return _keys(["".join(sounds) for sounds in product(*choices)])


def _keys(spellings: list[str]) -> list[str]:
    keys = dict.fromkeys(spelling.translate(_CLASSES) for spelling in spellings)
    return [MARK + key for key in keys if len(key) >= LEAST_CONSONANTS]
