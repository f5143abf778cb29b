"""Whole words and names from terms, which may be stems, syllable pairs or a segmenter's fragments.

A term grows to the left and right for as long as most of its occurrences have the same neighbours.
"""

import math
import re
from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import NamedTuple

import rjieba

from topictide.describe.members import Term
from topictide.text.lexicon import common_words
from topictide.text.normalise import HAN, HAS_HAN
from topictide.text.tibetan import LETTERS, SUFFIXES, TSHEG, is_tibetan
from topictide.text.tokens import Kind

# The share of a term's occurrences that must agree on a neighbour. Lower joins names to passing words.
AGREEMENT = 0.65
MOST_OCCURRENCES = 16
# Characters looked at on each side. A run that fills them is a shared sentence, not a phrase.
CHINESE_REACH, SPELT_REACH = 8, 36
LONGEST_CHINESE, MOST_WORDS, MOST_SYLLABLES = 14, 4, 6

_CHINESE_RUN = re.compile(f"[{HAN}A-Za-z0-9·]*")
_WORD_REST = re.compile(r"\w*")
_WORDS = re.compile(r"(?:[ -][^\W\d_]{2,})*")
_SYLLABLES = re.compile(f"(?:{TSHEG}[{LETTERS}]+)*")
# A case ending written onto a syllable ends the word too.
_CASE_ENDING = re.compile(f"(?:(?<=[{LETTERS}])འ(?:ིས?|ོ|ང|མ)|(?:(?<=་[པབ])|(?<=་[པབམ]ོ))[རས])(?![{LETTERS}])")


class Phrase(NamedTuple):
    text: str
    term: Term


def phrases(text: str, terms: Sequence[Term]) -> Iterator[Phrase]:
    """Each term's phrase in a folded text, leaving out a term that is absent or mostly within earlier phrases."""
    if TSHEG in text:
        text = _CASE_ENDING.sub(" ", text)
    lowered = text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    taken: list[str] = []
    for term in terms:
        if term.kind == Kind.NUMBER or term.root not in lowered:
            continue
        phrase = _grow(text, lowered, term)
        key = phrase.lower()
        if phrase and not any(key in other or term.root in other for other in taken):
            taken.append(key)
            lowered = lowered.replace(key, "\0" * len(key))
            yield Phrase(phrase, term)


def _grow(text: str, lowered: str, term: Term) -> str:
    starts = _occurrences(lowered, term.root)
    if HAS_HAN.search(term.root):
        return _grow_chinese(text, starts, term)
    if is_tibetan(term.root):
        return _grow_tibetan(text, starts, term.root)
    return _grow_spelt(text, starts, term)


def _occurrences(text: str, root: str) -> list[int]:
    starts = [text.find(root)]
    while len(starts) < MOST_OCCURRENCES and (start := text.find(root, starts[-1] + 1)) >= 0:
        starts.append(start)
    return starts


def _shared_sides(text: str, spans: list[tuple[int, int]], reach: int, least: int) -> tuple[str, str]:
    """What most occurrences have before them (reversed) and after them. Equal contexts count once."""
    contexts = {(text[max(0, start - reach) : start][::-1], text[end : end + reach]) for start, end in spans}
    if len(contexts) < least:
        return "", ""
    needed = math.ceil(AGREEMENT * len(contexts))
    lefts, rights = zip(*contexts, strict=True)
    return _shared_start(sorted(lefts), needed), _shared_start(sorted(rights), needed)


def _shared_start(ordered: list[str], needed: int) -> str:
    shared = ""
    for first, last in zip(ordered, ordered[needed - 1 :], strict=False):
        if first[: len(shared) + 1] == last[: len(shared) + 1]:
            shared = commonprefix([first, last])
    return shared


def _grow_chinese(text: str, starts: list[int], term: Term) -> str:
    if len(starts) < 2:
        return term.word
    spans = [(start, start + len(term.root)) for start in starts]
    left, right = (_match(_CHINESE_RUN, side) for side in _shared_sides(text, spans, CHINESE_REACH, 2))
    before = _chinese_words(left[::-1])[::-1] if 0 < len(left) < CHINESE_REACH else []
    after = _chinese_words(right) if 0 < len(right) < CHINESE_REACH else []
    before, after = _until_stop(before), _until_stop(after)
    phrase = "".join([*before[::-1], term.word, *after]).strip("·")
    return phrase if len(phrase) <= LONGEST_CHINESE else term.word


def _chinese_words(run: str) -> list[str]:
    """Its words, with an empty one for each that cannot be part of a name or a noun phrase."""
    return [
        word if tag[0] not in "cdfpqrtuy" and not word[0].isdigit() else ""
        for word, tag in rjieba.tag(run, False)
    ]


def _grow_spelt(text: str, starts: list[int], term: Term) -> str:
    spans = [
        (start, start + len(word))
        for start in starts
        if not _match(_WORD_REST, text[start - 1 : start]).isascii() or not text[start - 1 : start].isalnum()
        if len(word := _match(_SPELT_WORD, text[start : start + 40])) <= len(term.word) + 3
    ]
    if not spans:
        return ""
    spellings = [text[start:end] for start, end in spans]
    word = max(spellings, key=lambda spelling: (spellings.count(spelling), spelling))
    if term.kind < Kind.NAME and (word.lower() in spellings or term.word.islower()):
        word = word.lower()
    left, right = _shared_sides(text, spans, SPELT_REACH, 2)
    before = _until_stop([each[::-1] for each in _match(_WORDS, left).replace("-", " ").split()])
    after = _until_stop(_match(_WORDS, right).replace("-", " ").split())
    if 0 < len(before) + len(after) < MOST_WORDS:
        # Only the text can say whether the outer words are whole, and how they are joined.
        for words in ([*before[::-1], word, *after], [*before[::-1], word, *after[:-1]]):
            if found := _find_words(text, spans, words):
                return found
    return word


_SPELT_WORD = re.compile(f"[^\\W{HAN}]*")


def _find_words(text: str, spans: list[tuple[int, int]], words: list[str]) -> str:
    wanted = " ".join(words).lower()
    found = []
    for start, end in spans:
        window = f" {text[max(0, start - SPELT_REACH) : end + SPELT_REACH]} "
        at = window.replace("İ", "I").lower().replace("-", " ").find(wanted)
        if at > 0 and not window[at - 1].isalpha() and not window[at + len(wanted)].isalpha():
            found.append(window[at : at + len(wanted)])
    return max(found, key=lambda each: (found.count(each), each)) if 2 * len(found) > len(spans) else ""


def _grow_tibetan(text: str, starts: list[int], root: str) -> str:
    """A single occurrence grows to the particles on either side of it, which is where words end."""
    spans = [
        (start, end)
        for start in starts
        if not _is_letter(text[start - 1 : start])
        and not _is_letter(text[(end := start + len(root)) : end + 1])
    ]
    left, right = _shared_sides(text, spans, SPELT_REACH, 1)
    before = _until_stop([syllable[::-1] for syllable in _whole_syllables(left)])
    syllables = [*before[::-1], *root.split(TSHEG), *_until_stop(_whole_syllables(right))]
    while syllables and syllables[0] in SUFFIXES:
        del syllables[0]
    return TSHEG.join(syllables) if spans and 1 < len(syllables) <= MOST_SYLLABLES else ""


def _is_letter(character: str) -> bool:
    return "\u0f40" <= character <= "\u0fbc"


def _whole_syllables(side: str) -> list[str]:
    run = _match(_SYLLABLES, side)
    return run.split(TSHEG)[1:]


def _until_stop(words: list[str]) -> list[str]:
    stops = common_words()
    return words[: next((at for at, word in enumerate(words) if not word or word.lower() in stops), None)]


def _match(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return found[0] if found else ""
