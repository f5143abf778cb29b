"""Whole words and names from terms, which may be stems, syllable pairs or a segmenter's fragments.

A term grows to the left and right for as long as most of its occurrences have the same neighbours.
"""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple, TypeVar

import rjieba

from topictide.describe.members import Term
from topictide.text.lexicon import common_words
from topictide.text.normalise import HAN
from topictide.text.tibetan import LETTERS, SUFFIXES, TSHEG
from topictide.text.tokens import Kind

KEYWORDS = 8
# The share of a term's occurrences that must agree on a neighbour. Lower joins names to passing words.
AGREEMENT = 0.65
MOST_OCCURRENCES = 12
# Characters looked at on each side. A Chinese run that fills them is a shared sentence, not a phrase.
CHINESE_REACH, SPELT_REACH = 8, 48
# The longest Chinese phrase and name, in characters; then the most English words and Tibetan syllables.
LONGEST_PHRASE, LONGEST_NAME, MOST_WORDS, MOST_SYLLABLES = 8, 14, 4, 6

_CHINESE_RUN = re.compile(f"[{HAN}A-Za-z0-9·]*")
_LETTER = f"[^\\W{HAN}]"
_WORD = re.compile(f"{_LETTER}*")
_NEXT_WORDS = re.compile(f"[ -]{_LETTER}{{2,}}|(?s:.+)")
_NEXT_SYLLABLES = re.compile(f"{TSHEG}[{LETTERS}]+|(?s:.+)")
# A case ending written onto a syllable ends the word too.
_CASE_ENDING = re.compile(f"(?:(?<=[{LETTERS}])འ(?:ིས?|ོ|ང|མ)|(?:(?<=་[པབ])|(?<=་[པབམ]ོ))[རས])(?![{LETTERS}])")

# A side of an occurrence, read outward: Chinese characters, or whole words or syllables.
Side = TypeVar("Side", str, tuple[str, ...])


class Phrase(NamedTuple):
    text: str
    term: Term


def phrases(text: str, terms: Iterable[Term], *, names_only: bool = False) -> list[Phrase]:
    """The phrases of a folded text that these terms stand for, in the terms' order.

    Past enough for the keywords, only names are taken. With `names_only`, no other Chinese word grows.
    """
    if TSHEG in text:
        text = _CASE_ENDING.sub(" ", text)
    found: list[Phrase] = []
    taken = lowered = ""
    for term in terms:
        is_name = term.kind >= Kind.NAME
        if (not is_name and (len(found) > KEYWORDS or term.kind == Kind.NUMBER)) or term.root in taken:
            continue
        if max(term.root) >= "\u3400":
            if term.word not in text:
                continue
            phrase = term.word if names_only and not is_name else _grow_chinese(text, term.word, term.kind)
        elif "\u0f00" <= term.root <= "\u0fff":
            phrase = _grow_tibetan(text, term.root)
        else:
            lowered = lowered or text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
            phrase = _grow_spelt(text, lowered, term)
        if phrase and phrase.lower() not in taken:
            taken += f"\n{phrase.lower()}"
            found.append(Phrase(phrase, term))
    return found


def keywords(text: str, found: Sequence[Phrase]) -> list[str]:
    """The first phrases. Of two that nest, the longer is kept if it accounts for enough of the shorter."""
    chosen: list[str] = []
    for phrase, _ in found:
        held = [word for word in chosen if word in phrase]
        if not held:
            chosen.append(phrase)
        elif text.count(phrase) >= (1 - AGREEMENT) * text.count(held[0]):
            chosen[chosen.index(held[0])] = phrase
            chosen = [word for word in chosen if word not in held]
        if len(chosen) == KEYWORDS:
            break
    return chosen


def _shared_start(sides: list[Side]) -> Side:
    """The longest start that enough of the sides agree on."""
    sides.sort()
    length, best = 0, sides[0]
    for first, last in zip(sides, sides[math.ceil(AGREEMENT * len(sides)) - 1 :], strict=False):
        while length < len(first) and first[: length + 1] == last[: length + 1]:
            length, best = length + 1, first
    return best[:length]


def _grow_chinese(text: str, word: str, kind: int) -> str:
    parts = text.split(word, MOST_OCCURRENCES)
    # Equal contexts are a repeated sentence, and count once.
    contexts = {
        (before[: -CHINESE_REACH - 1 : -1], after[:CHINESE_REACH]) for before, after in pairwise(parts)
    }
    if len(contexts) < 2:
        return word
    left, right = _shared_start([side for side, _ in contexts]), _shared_start([side for _, side in contexts])
    if not left and not right:
        return word
    phrase = f"{_chinese_side(left, kind, -1)}{word}{_chinese_side(right, kind, 1)}".strip("·")
    return phrase if len(phrase) <= (LONGEST_NAME if kind >= Kind.NAME else LONGEST_PHRASE) else word


@lru_cache(20_000)
def _chinese_side(side: str, kind: int, direction: int) -> str:
    """As much of a shared side as can be part of a name or a noun phrase, in reading order."""
    run = _match(_CHINESE_RUN, side)
    if not 0 < len(run) < CHINESE_REACH:
        return ""
    words, is_name = [], kind >= Kind.NAME
    for word, tag in rjieba.tag(run[::direction], False)[::direction]:
        # A name takes no verb, and a person's name no office.
        is_apart = len(word) > 1 and ((is_name and tag == "v") or (kind == Kind.PERSON and tag[:2] != "nr"))
        if tag[0] in "cdfpqrtuy" or is_apart or word[0].isdigit() or word in common_words():
            break
        words.append((word, tag))
    # A lone character at the edge is half of another word, unless it ends a noun or is part of a name.
    if words and len(words[-1][0]) == 1 and not (direction > 0 and words[-1][1][0] in "nk"):
        is_spelt_out = len(words) > 1 and len(words[-2][0]) == 1
        if not is_spelt_out and not (is_name and len(words) == 1 and words[0][1] != "v"):
            words.pop()
    return "".join(word for word, _ in words[::direction])


def _grow_spelt(text: str, lowered: str, term: Term) -> str:
    spans = [
        (start, start + len(word))
        for start in _occurrences(lowered, term.root)
        if not _match(_WORD, text[start - 1 : start])
        and len(word := _match(_WORD, text[start : start + SPELT_REACH])) <= len(term.word) + 3
    ]
    if not spans:
        return ""
    spellings = [text[start:end] for start, end in spans]
    word = max(spellings, key=spellings.count)
    if term.word.isupper():
        word = term.word
    elif term.kind < Kind.NAME and (word.lower() in spellings or term.word.islower()):
        word = word.lower()
    before, after = _shared_units(text, spans, _NEXT_WORDS, 2)
    if len(before) + len(after) < MOST_WORDS:
        word = "".join([*before, word, *after])
    return word if len(word) > 2 or word.isupper() else ""


def _grow_tibetan(text: str, root: str) -> str:
    """A single occurrence grows to the particles on either side of it, which is where words end."""
    spans = [
        (start, start + len(root))
        for start in _occurrences(text, root)
        if not _is_letter(text[start - 1 : start]) and not _is_letter(text[start + len(root) :][:1])
    ]
    before, after = _shared_units(text, spans, _NEXT_SYLLABLES, 1)
    syllables = "".join([*before, root, *after]).split(TSHEG)
    while syllables and syllables[0] in SUFFIXES:
        del syllables[0]
    return TSHEG.join(syllables) if spans and 1 < len(syllables) <= MOST_SYLLABLES else ""


def _is_letter(character: str) -> bool:
    return "\u0f40" <= character <= "\u0fbc"


def _shared_units(
    text: str, spans: list[tuple[int, int]], units: re.Pattern[str], least: int
) -> tuple[list[str], list[str]]:
    """The words or syllables, each with its joiner, that most occurrences have before and after them."""
    contexts = {
        (text[max(0, start - SPELT_REACH) : start][::-1], text[end : end + SPELT_REACH])
        for start, end in spans
    }
    if len(contexts) < least:
        return [], []
    # The pattern's last match is all that is left once the units stop; the added mark makes sure of one.
    lefts = [tuple(unit[::-1] for unit in units.findall(f"{side}.")[:-1]) for side, _ in contexts]
    rights = [tuple(units.findall(f"{side}.")[:-1]) for _, side in contexts]
    before, after = (list(takewhile(_is_content, _shared_start(sides))) for sides in (lefts, rights))
    return before[::-1], after


def _is_content(unit: str) -> bool:
    word = unit.strip(f" -{TSHEG}").lower()
    return word not in common_words() and not word.isdigit()


def _occurrences(text: str, root: str) -> list[int]:
    starts, start = [], -1
    while len(starts) < MOST_OCCURRENCES and (start := text.find(root, start + 1)) >= 0:
        starts.append(start)
    return starts


def _match(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return found[0] if found else ""
