"""Cutting folded text into words, whatever mix of scripts it is in."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from topictide.text.languages.supported import LANGUAGES
from topictide.text.scripts import HAN, HAS_HAN, HAS_TIBETAN, SPELLED, TIBETAN, TSHEG, is_tibetan

_ALL_HAN = re.compile(f"[{HAN}]+")
_TIBETAN_RUN = re.compile(f"([{TIBETAN}][{TIBETAN}{TSHEG}]*|[༠-༩]+)")
# Spelled words inside Chinese. Lone letters and plain numbers stay with it: A股 is in the dictionary.
_SPELLED_RUN = re.compile(
    rf"([{SPELLED}0-9](?:(?<=[0-9])(?<![0-9]{{2}})[0-9]*(?![0-9])[{SPELLED}0-9]+"
    rf"|(?<![0-9])[ -~{SPELLED}]*[{SPELLED}0-9]\.?))"
)

Cut = Callable[[str], list[str]]


class Segmenter:
    """Parts a text into runs of one script, and gives each to its language to cut."""

    def __init__(self, engine: str, whole_words: Sequence[str]) -> None:
        """`whole_words`, already folded, are never cut."""
        self._engine = engine
        self._han_words = list(filter(_ALL_HAN.fullmatch, whole_words))
        mixed = sorted(set(whole_words).difference(self._han_words), key=lambda word: (-len(word), word))
        self._whole = re.compile(f"({'|'.join(map(_phrase, mixed))})", re.IGNORECASE) if mixed else None
        self._english = LANGUAGES["en"].segmenter(engine, ())
        self._tibetan = LANGUAGES["bo"].segmenter(engine, ())

    @cached_property
    def _chinese(self) -> Cut:
        return LANGUAGES["zh"].segmenter(self._engine, self._han_words)

    def cut(self, text: str, rest: Cut | None = None) -> list[str]:
        """Words and punctuation in order. `rest` cuts a language that is only partly supported."""
        rest = rest or self._cut_scripts
        return _cut_around(self._whole, text, lambda word: [word], rest) if self._whole else rest(text)

    def _cut_scripts(self, text: str) -> list[str]:
        if not text.isascii() and HAS_TIBETAN.search(text):
            return _cut_around(_TIBETAN_RUN, text, self._tibetan, self._cut_chinese_and_spelled)
        return self._cut_chinese_and_spelled(text)

    def _cut_chinese_and_spelled(self, text: str) -> list[str]:
        if text.isascii() or not HAS_HAN.search(text):
            return self._english(text)
        return _cut_around(_SPELLED_RUN, text, self._english, self._chinese)


def _cut_around(pattern: re.Pattern[str], text: str, matched: Cut, between: Cut) -> list[str]:
    first, *parts = pattern.split(text)
    words = between(first)
    for index in range(0, len(parts), 2):
        words += matched(parts[index])
        words += between(parts[index + 1])
    return words


def _phrase(word: str) -> str:
    """A pattern for the word with any spacing, but not inside a longer spelled word or syllable."""
    inside = f"[{TIBETAN}]" if is_tibetan(word) else f"[{SPELLED}0-9]"
    before = f"(?<!{inside})" if re.match(inside, word[0]) else ""
    after = f"(?!{inside})" if re.match(inside, word[-1]) else ""
    return before + r"\s+".join(map(re.escape, word.split())) + after
