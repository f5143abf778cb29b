"""The keys by which terms are compared across languages: English terms, numbers and the sounds of names."""

import math
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from topictide.crosslingual import dictionary
from topictide.crosslingual.sounds import chinese_sounds, english_sound
from topictide.text.languages.english import stem
from topictide.text.languages.supported import LANGUAGES
from topictide.text.scripts import HAS_HAN, is_tibetan
from topictide.text.tokens import Kind

# Keys are cut to this many letters, so that Japan meets Japanese and explode meets explosion.
LETTERS = 5
# What a name's sound counts for beside its spelling. More lets names that only sound alike decide.
SOUND = 0.7
# Characters in the longest name that English spells in pinyin, and in the longest that is read by sound.
LONGEST_PINYIN, LONGEST_SOUNDED = 4, 10

_ENGLISH = LANGUAGES["en"]
_cut_english = _ENGLISH.segmenter("", ())


class Gloss(NamedTuple):
    weights: dict[str, float]  # By key.
    is_name: bool


def gloss(term: str, word: str, kind: int, language: str) -> Gloss:
    """The keys of a term, which is written as `word`, in a side of this language."""
    is_name = kind >= Kind.NAME
    if is_tibetan(term):
        return Gloss({}, False)
    if HAS_HAN.search(term):
        return _gloss_chinese(term, is_name)
    # Only English spellings are given a sound, or a name that both sides spell alike would count twice.
    sounds = english_sound(word.lower()) if is_name and language == "en" and term.isalpha() else []
    return Gloss(
        {key_of(term): 1.0} | dict.fromkeys(sounds, SOUND), is_name or (language != "en" and term.isalpha())
    )


def key_of(term: str) -> str:
    return term[:LETTERS] if term.isalpha() else term


def english_keys(phrase: str) -> list[str]:
    return list(filter(None, map(_word_key, _cut_english(phrase))))


@lru_cache(100_000)
def _word_key(word: str) -> str | None:
    reading = _ENGLISH.read(word) if word[0].isalpha() else None
    return key_of(reading[0]) if reading else None


def _gloss_chinese(term: str, is_name: bool) -> Gloss:
    if weights := _meanings(term, 1.0):
        return Gloss(weights, dictionary.is_proper_noun(term))
    for part in dictionary.known_parts(term):
        weights |= _meanings(part, math.sqrt(len(part) / len(term)))
    if is_name and len(term) <= LONGEST_SOUNDED:
        syllables = [anyascii(character).lower() for character in term]
        weights |= dict.fromkeys(chinese_sounds(syllables), SOUND)
        if len(term) <= LONGEST_PINYIN:
            # Of three characters, the first may be a surname, or the last a word for a kind of place.
            spellings = [syllables, syllables[1:], syllables[:-1]] if len(term) == 3 else [syllables]
            weights |= dict.fromkeys((key_of(stem("".join(each))) for each in spellings), 1.0)
    return Gloss(weights, is_name)


def _meanings(word: str, weight: float) -> dict[str, float]:
    """The words of one meaning share its weight."""
    meanings = sorted(map(english_keys, dictionary.meanings(word)), key=len, reverse=True)
    return {key: weight / math.sqrt(len(keys)) for keys in meanings for key in keys}
