"""What each word stands for: its terms, or nothing. A word is read once, and remembered in arrays."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, compress, count
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from topictide.text.languages.base import LONGEST_WORD, Reading
from topictide.text.languages.chinese import name_kind, name_parts
from topictide.text.languages.english import stem
from topictide.text.languages.supported import LANGUAGES, STOP_WORDS, language_of
from topictide.text.normalise import normalise
from topictide.text.scripts import TSHEG, is_tibetan
from topictide.text.tokens import Kind

# A word has `size` readings from `first`: none if it is a stop word, several if it is a learned name.
WORD = np.dtype([("first", np.int32), ("size", np.int16), ("is_capital", bool), ("is_mark", bool)])
# `language` is a position in CODES.
READING = np.dtype([("term_id", np.int32), ("kind", np.uint8), ("language", np.uint8)], align=True)
CODES = (None, *LANGUAGES)
# After one of these, a capital letter is no sign of a name.
_MARKS = frozenset(':"“\n').union(*(language.sentence_ends for language in LANGUAGES.values()))
_NUMBER = re.compile(r"\d+(?:[.,-]\d+)*%?")
_DIGITS = str.maketrans("༠༡༢༣༤༥༦༧༨༩", "0123456789", ",%")


class Lexicon:
    """Reads a word by the workspace's own words and learned names, and otherwise by its language."""

    def __init__(self, user_words: Sequence[str], stop_words: Sequence[str], names: Sequence[str]) -> None:
        self._user_words = {normalise(word): word for word in user_words}
        own = {normalise(word).strip(TSHEG) for word in stop_words}
        self._stop_terms = frozenset(own | set(map(stem, filter(None, own))))
        self._names = frozenset(names) - self._stop_terms - STOP_WORDS

    def read(self, word: str) -> list[Reading]:
        """A learned name also gives its parts, which link it to documents from before it was learned."""
        if self._user_words and (written := self._user_words.get(" ".join(word.lower().split()))):
            language = language_of(word)
            return [(normalise(written), written, Kind.NAME, language.code if language else None)]
        if word in self._names:
            parts = [reading for part in name_parts(word) for reading in self._read_by_language(part)]
            # 万科魅力之城 and 魅力之城 are one estate.
            names = [word[start:] for start in range(len(word)) if word[start:] in self._names]
            return [*((name, name, name_kind(name), "zh") for name in names), *parts]
        return self._read_by_language(word)

    def _read_by_language(self, word: str) -> list[Reading]:
        if not 0 < len(word) <= LONGEST_WORD or not (word[0].isalnum() or is_tibetan(word)):
            return []
        if language := language_of(word):
            reading = language.read(word)
            return [reading] if reading and reading[0] not in self._stop_terms else []
        number = word.translate(_DIGITS)
        is_term = len(number) > 1 and _NUMBER.fullmatch(word) and number not in self._stop_terms
        return [(number, number, Kind.NUMBER, None)] if is_term else []


class Vocabulary:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # Looking a word or a term up gives it an id.
        self._word_ids: defaultdict[str, int] = defaultdict(count().__next__)
        self._term_ids: defaultdict[str, int] = defaultdict(count().__next__)
        self.words = np.empty(0, WORD)
        self.readings = np.empty(0, READING)
        # For each reading, its term and its written form.
        self.terms: list[str] = []
        self.spellings: list[str] = []

    def look_up(self, words: list[str]) -> NDArray:
        """The rows of `self.words` for these distinct words. New ones are read first."""
        ids = np.fromiter(map(self._word_ids.__getitem__, words), np.int64, len(words))
        self._add(list(compress(words, (ids >= len(self.words)).tolist())))
        return self.words.take(ids)

    def _add(self, words: list[str]) -> None:
        by_word = list(map(self._lexicon.read, words))
        added = np.empty(len(words), WORD)
        added["size"] = list(map(len, by_word))
        added["first"] = len(self.readings) + added["size"].cumsum() - added["size"]
        added["is_capital"] = [word[:1].isupper() for word in words]
        added["is_mark"] = [word in _MARKS for word in words]
        found = list(chain.from_iterable(by_word))
        terms, spellings, kinds, codes = (list(map(itemgetter(column), found)) for column in range(4))
        readings = np.empty(len(found), READING)
        readings["term_id"] = list(map(self._term_ids.__getitem__, terms))
        readings["kind"] = bytearray(kinds)
        readings["language"] = bytearray(map(CODES.index, codes))
        self.words = np.concatenate([self.words, added])
        self.readings = np.concatenate([self.readings, readings])
        self.terms += terms
        self.spellings += spellings
