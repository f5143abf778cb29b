"""Whole words and names from terms, which may be stems, syllable pairs or a segmenter's fragments.

A term grows to the left and right for as long as most of its occurrences have the same neighbours.
"""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile
from typing import TypeVar

import rjieba

from topictide.describe.capitals import CALENDAR
from topictide.describe.members import Term
from topictide.text.languages.chinese_names import UNITS
from topictide.text.languages.supported import STOP_WORDS
from topictide.text.languages.tibetan import SUFFIXES
from topictide.text.scripts import HAN, TIBETAN, TSHEG
from topictide.text.tokens import Kind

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
_NEXT_SYLLABLES = re.compile(f"{TSHEG}[{TIBETAN}]+|(?s:.+)")

# A side of an occurrence, read outward: Chinese characters, or whole words or syllables.
Side = TypeVar("Side", str, tuple[str, ...])


def _shared_start(sides: Sequence[Side]) -> Side:
    """The longest start that enough of the sides agree on."""
    sides = sorted(sides)
    length, best = 0, sides[0]
    for first, last in zip(sides, sides[math.ceil(AGREEMENT * len(sides)) - 1 :], strict=False):
        while length < len(first) and first[: length + 1] == last[: length + 1]:
            length, best = length + 1, first
    return best[:length]


def grow_chinese(text: str, word: str, kind: int) -> str:
    parts = text.split(word, MOST_OCCURRENCES)
    # Equal contexts are a repeated sentence, and count once.
    pairs = pairwise(parts) if len(parts) > 2 else ()
    contexts = {(before[: -CHINESE_REACH - 1 : -1], after[:CHINESE_REACH]) for before, after in pairs}
    phrase = word
    if len(contexts) > 1:
        lefts, rights = zip(*contexts, strict=True)
        left = _chinese_side(_shared_start(lefts), kind, -1)
        right = _chinese_side(_shared_start(rights), kind, 1)
        if right and _ends_mid_word(right, rights):
            right = right[:-1]
        if len(left + word + right) <= (LONGEST_NAME if kind >= Kind.NAME else LONGEST_PHRASE):
            phrase = f"{left}{word}{right}".strip("·")
    # The segmenter's guess at a name can swallow the end of the place before it, as in 区丽发.
    if phrase.startswith(word) and word[0] in UNITS and not rjieba.has_word(word):
        return phrase[1:] if len(phrase) > 2 else ""
    return phrase


def _ends_mid_word(shared: str, sides: Sequence[str]) -> bool:
    """The sides can agree on half a word, as 信号 and 信息 do."""
    last = len(shared) - 1
    if shared[last] in UNITS + "村江河湖" or len(rjieba.cut(shared, False)[-1]) > 1:
        return False
    pairs = [side[last : last + 2] for side in sides if side.startswith(shared)]
    return all(len(pair) == 2 and rjieba.has_word(pair) for pair in pairs)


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
        if tag[0] in "cdfpqrtuy" or is_apart or word[0].isdigit() or word in STOP_WORDS:
            break
        words.append((word, tag))
    # A lone character at the edge is half of another word, unless it ends a noun or is part of a name.
    if words and len(words[-1][0]) == 1 and not (direction > 0 and words[-1][1][0] in "nk"):
        is_spelt_out = len(words) > 1 and len(words[-2][0]) == 1
        if not is_spelt_out and not (is_name and len(words) == 1 and words[0][1] != "v"):
            words.pop()
    if words and direction < 0 and words[-1][0] in UNITS:
        words.pop()
    return "".join(word for word, _ in words[::direction])


def grow_spelt(text: str, lowered: str, term: Term) -> str:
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
    before, after = _spelt_sides(text, spans, term.kind >= Kind.NAME)
    is_ordinary = term.kind < Kind.NAME and not any(map(_is_capital, [*before, *after]))
    if term.word.isupper():
        word = term.word
    elif is_ordinary and (word.lower() in spellings or term.word.islower()):
        word = word.lower()
    if len(before) + len(after) < MOST_WORDS:
        word = "".join([*before, word, *after])
    # A lettered place in Chinese text, as in A3区.
    if (unit := text[spans[0][1] :][:1]) and unit in UNITS and not after:
        word += unit
    return word if len(word) > 2 or word.isupper() else ""


def _spelt_sides(text: str, spans: list[tuple[int, int]], is_name: bool) -> tuple[list[str], list[str]]:
    before, after = _shared_units(text, spans, _NEXT_WORDS, 2)
    if is_name and not before and not after:
        # Capitals show where a name ends even if it occurs once.
        before, after = _shared_units(text, spans, _NEXT_WORDS, 1)
        after = list(takewhile(_is_capital, after))
    return list(dropwhile(lambda unit: is_name and not _is_capital(unit), before)), after


def grow_tibetan(text: str, root: str) -> str:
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


def _is_capital(unit: str) -> bool:
    return unit.strip(" -")[0].isupper() and not CALENDAR.fullmatch(unit.strip(" -"))


def _is_content(unit: str) -> bool:
    word = unit.strip(f" -{TSHEG}").lower()
    return word not in STOP_WORDS and not word.isdigit()


def _occurrences(text: str, root: str) -> list[int]:
    starts: list[int] = []
    start = -1
    while len(starts) < MOST_OCCURRENCES and (start := text.find(root, start + 1)) >= 0:
        starts.append(start)
    return starts


def _match(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return found[0] if found else ""
