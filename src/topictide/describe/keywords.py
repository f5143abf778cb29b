"""A group's keywords: the whole words and names of its text that its top terms stand for.

A term may be a stem, a pair of syllables or a segmenter's fragment. It grows to the left and right for as
long as most of its occurrences have the same neighbours, as in word extraction by accessor variety.
"""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple, TypeVar

from topictide.describe.sample import Term
from topictide.text.languages import dictionary
from topictide.text.languages.chinese_names import UNITS
from topictide.text.languages.supported import STOP_WORDS
from topictide.text.languages.tibetan import SUFFIXES
from topictide.text.scripts import HAN, HAS_HAN, HAS_TIBETAN, TIBETAN, TSHEG
from topictide.text.tokens import Kind

KEYWORDS = 8
# A phrase takes the place of a keyword inside it if it accounts for this share of the keyword's mentions.
NESTED_SHARE = 0.5
# The share of a term's occurrences that must agree on a neighbour. Lower joins names to passing words.
AGREEMENT = 0.65
MOST_OCCURRENCES = 12
# Characters looked at on each side. A Chinese run that fills them is a shared sentence, not a phrase.
CHINESE_REACH, SPELT_REACH = 8, 48
# The longest Chinese phrase and name, in characters; then the most English words and Tibetan syllables.
LONGEST_PHRASE, LONGEST_NAME, MOST_WORDS, MOST_SYLLABLES = 8, 14, 4, 6

CALENDAR = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|January|February|March|April|May|June|July|August"
    r"|(?:Septem|Octo|Novem|Decem)ber|Jan|Feb|Aug|Sept?|Oct|Nov|Dec"
)
# A case ending written onto a syllable ends the word too. So does "today", whose first half is a particle.
_WORD_ENDS = re.compile(
    f"(?:(?<=[{TIBETAN}])འ(?:ིས?|ོ|ང|མ)|(?:(?<=་[པབ])|(?<=་[པབམ]ོ))[རས]|དེ་རིང)(?![{TIBETAN}])"
)
_CHINESE_RUN = re.compile(f"[{HAN}A-Za-z0-9·]*")
_NUMBER = re.compile("[0-9]*")
_LETTER = f"[^\\W{HAN}]"
_WORD = re.compile(f"{_LETTER}*")
_NEXT_WORDS = re.compile(f"[ -]{_LETTER}{{2,}}|(?s:.+)")
_NEXT_SYLLABLES = re.compile(f"{TSHEG}[{TIBETAN}]+|(?s:.+)")

# A side of an occurrence, read outward: Chinese characters, or whole words or syllables.
Side = TypeVar("Side", str, tuple[str, ...])


class Phrase(NamedTuple):
    text: str
    term: Term


def find_phrases(text: str, terms: Iterable[Term], *, is_small: bool = False) -> list[Phrase]:
    """The phrases of a folded text that these terms stand for, in the terms' order.

    Past enough for the keywords, only names are taken. A small topic has too few occurrences to learn
    much from, so only what may be a fragment grows: Tibetan syllables, and names that no dictionary has.
    """
    if TSHEG in text:
        text = _WORD_ENDS.sub(" ", text)
    found: list[Phrase] = []
    taken = lowered = ""
    for term in terms:
        root, word, kind = term
        if len(found) > KEYWORDS and kind < Kind.NAME:
            continue
        if root in taken and _holds(taken, root):
            continue
        if HAS_HAN.search(root):
            phrase = word if word in text else ""
            if phrase and (not is_small or _may_be_fragment(word, kind) or word[0] == "号"):
                phrase = _grow_chinese(text, word, kind, taken)
        elif HAS_TIBETAN.match(root):
            phrase = _grow_tibetan(text, root)
            # A word that is found marks where its neighbours end.
            text = text.replace(phrase, " ") if phrase else text
        elif is_small and kind < Kind.NAME and word.islower() and word in text:
            phrase = word
        else:
            lowered = lowered or text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
            phrase = _grow_spelt(text, lowered, term)
            phrase = "" if CALENDAR.fullmatch(phrase) else phrase
        if phrase and (phrase is word or not _holds(taken, phrase.lower())):
            taken += f"\n {phrase.lower()}"
            found.append(Phrase(phrase, term))
    return found


def _holds(phrases: str, part: str) -> bool:
    """Spelt text holds a part only at the start of a word: rain is not in Ukraine."""
    return part in phrases and (not phrases.isascii() or f" {part}" in phrases or f"-{part}" in phrases)


def choose_keywords(text: str, found: Sequence[Phrase]) -> list[str]:
    """The first phrases. Of two that nest, the longer is kept if it accounts for enough of the shorter."""
    chosen: list[str] = []
    for phrase, _ in found:
        held = list(filter(phrase.__contains__, chosen))
        if not held:
            chosen.append(phrase)
        elif text.count(phrase) >= NESTED_SHARE * text.count(held[0]):
            chosen[chosen.index(held[0])] = phrase
            chosen = [word for word in chosen if word not in held]
        if len(chosen) == KEYWORDS:
            break
    return chosen


def _shared_start(sides: Sequence[Side]) -> Side:
    """The longest start that enough of the sides agree on."""
    sides = sorted(sides)
    length, best = 0, sides[0]
    for first, last in zip(sides, sides[math.ceil(AGREEMENT * len(sides)) - 1 :], strict=False):
        while length < len(first) and first[: length + 1] == last[: length + 1]:
            length, best = length + 1, first
    return best[:length]


def is_whole_word(word: str) -> bool:
    """Whether a term is sure to be no fragment. In Tibetan, a pair of syllables has to do."""
    if HAS_HAN.search(word):
        return not _may_be_fragment(word, Kind.WORD)
    return TSHEG in word or not HAS_TIBETAN.match(word)


def _may_be_fragment(word: str, kind: int) -> bool:
    # The dictionary has the ends of longer places, as 白区 of 电白区.
    is_short_place = len(word) == 2 and word[1] in "区县镇村"
    return kind == Kind.PERSON or is_short_place or not dictionary.has_word(word)


def _grow_chinese(text: str, word: str, kind: int, taken: str) -> str:
    """The whole word or name that a term is part of, or "" if it is only a scrap of others."""
    # Equal contexts are a repeated sentence or hashtag, and count once.
    contexts = {
        (before[: -CHINESE_REACH - 1 : -1].partition(" ")[0], after[:CHINESE_REACH].partition(" ")[0])
        for before, after in pairwise(text.split(word, MOST_OCCURRENCES))
    }
    lefts, rights = zip(*sorted(contexts), strict=True)
    left = right = ""
    if len(contexts) > 1:
        left, right = _shared_words(lefts, kind, -1), _shared_words(rights, kind, 1)
        if len(left + word + right) > (LONGEST_NAME if kind >= Kind.NAME else LONGEST_PHRASE):
            left = right = ""
    before, is_known = _shared_start(lefts), dictionary.has_word(word)
    if (word[0] == "号" or not is_known) and (before[:1].isdigit() or lefts[-1][:1].isdigit()):
        # It is part of a numbered name, as in 3号线, or else a measure.
        number = _match(_NUMBER, before)[::-1] if len(contexts) > 1 or word[0] == "号" else ""
        return number and number + word + right
    # The segmenter's guess at a name can swallow the end of the word before it, as in 区丽发.
    joint = before[:1] + word[0]
    if not is_known and (word[0] in UNITS or (before and (dictionary.has_word(joint) or joint in taken))):
        return (left + word if left else word[1:]) + right if len(word + right) > 2 else ""
    if not left and _may_be_fragment(word, kind):
        left = _lost_start(before, next(side for side in lefts if side.startswith(before)))
    return f"{left}{word}{right}".strip("·")


def _shared_words(sides: Sequence[str], kind: int, direction: int) -> str:
    """The words that most sides start with, as far as they can be part of a name or a noun phrase."""
    shared = _match(_CHINESE_RUN, _shared_start(sides))
    if not 0 < len(shared) < CHINESE_REACH:
        return ""
    # The sides can agree on half a word, as 信号 and 信息 do, so one of them is segmented whole.
    side = next(side for side in sides if side.startswith(shared))
    words: list[tuple[str, str]] = []
    is_name, room = kind >= Kind.NAME, len(shared)
    for word, tag in dictionary.tag(side[::direction], False)[::direction]:
        # A name takes no verb, and a person's name no office.
        is_apart = len(word) > 1 and ((is_name and tag == "v") or (kind == Kind.PERSON and tag[:2] != "nr"))
        is_function = tag[0] in "cfpqrtuy" or (tag[0] in "dm" and (len(word) > 1 or not is_name))
        room -= len(word)
        if room < 0 or is_function or is_apart or word[0].isdigit() or word in STOP_WORDS:
            break
        if word[0] in STOP_WORDS and tag[0] != "n":
            break
        words.append((word, tag))
    # A lone character at the edge is kept only where it can start or end a noun.
    if words and len(words[-1][0]) == 1:
        word, tag = words[-1]
        is_spelt_out = len(words) > 1 and len(words[-2][0]) == 1
        fits = tag[0] in ("nk" if direction > 0 else "abn") or (is_name and len(words) == 1 and tag != "v")
        # It may end the place before, or be the measure of a number: 46人遇难.
        ends_other = word in UNITS or side[sum(len(each) for each, _ in words) :][:1].isdigit()
        if (direction < 0 and ends_other) or not (is_spelt_out or fits):
            words.pop()
    return "".join(word for word, _ in words[::direction])


def _lost_start(shared: str, side: str) -> str:
    """The character before a name, if it is no word of its own and ends no other word: 特 in 特拉维斯."""
    character = shared[:1]
    if not character or not _can_start_name(character):
        return ""
    is_taken = any(dictionary.has_word(side[:length][::-1]) for length in (2, 3, 4) if length <= len(side))
    return "" if is_taken else character


@lru_cache(10_000)
def _can_start_name(character: str) -> bool:
    if not HAS_HAN.match(character) or character in UNITS or character in STOP_WORDS:
        return False
    return dictionary.tag(character, False)[0][1][0] not in "cfmpqrtuvy"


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
    return bool(HAS_TIBETAN.match(character))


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
