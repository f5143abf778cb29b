"""What every language provides."""

import re
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Protocol

from topictide.text.tokens import Kind

# Longer than any word: an address, a key or a run of filler.
LONGEST_WORD = 40


# A term (in lower case, simplified and stemmed), the word as written, its kind and its language's code.
Reading = tuple[str, str, Kind, str | None]


class Language(Protocol):
    """A fully supported language. It is detected by its script, so languages can be mixed in one text."""

    code: str
    # Finds a letter of its script. A word with such a letter is this language's to read.
    letter: re.Pattern[str]
    stop_words: frozenset[str]
    # The marks that end a sentence.
    sentence_ends: str

    def segmenter(self, engine: str, whole_words: Sequence[str]) -> Callable[[str], list[str]]:
        """A function that cuts folded text in this script into words and punctuation, in order."""

    def read(self, word: str) -> Reading | None:
        """The term that a word stands for, or None for a function word."""

    def learn_names(self, openings: Sequence[str]) -> list[str]:
        """The recurring names in documents' openings that the segmenter would cut apart."""


def read_stop_words(code: str) -> frozenset[str]:
    path = files("topictide.data").joinpath("stop_words", f"{code}.txt")
    return frozenset(path.read_text(encoding="utf-8").split())
