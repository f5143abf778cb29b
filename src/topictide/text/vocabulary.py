"""What each word stands for: its terms, or nothing. A word is read once, and remembered in arrays."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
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
READING = np.dtype([("kind", np.uint8), ("language", np.uint8)])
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
        self._written = _strings([])  # Each row of `words`.
        self.words = np.empty(0, WORD)
        self.readings = np.empty(0, READING)
        # For each reading, its term and its written form.
        self.terms = self.spellings = _strings([])

    def look_up(self, words: pa.Array) -> NDArray:
        """The rows of `self.words` for these distinct words. New ones are read first."""
        rows = pc.index_in(words, self._written).fill_null(-1).to_numpy().copy()
        new = np.flatnonzero(rows < 0)
        rows[new] = len(self.words) + np.arange(len(new))
        self._add(words.take(new))
        return self.words.take(rows)

    def _add(self, words: pa.Array) -> None:
        by_word = list(map(self._lexicon.read, words.to_numpy(zero_copy_only=False)))
        added = np.empty(len(words), WORD)
        added["size"] = np.fromiter(map(len, by_word), np.int16, len(words))
        added["first"] = len(self.readings) + added["size"].cumsum() - added["size"]
        added["is_capital"] = pc.utf8_is_upper(pc.utf8_slice_codeunits(words, 0, 1))
        added["is_mark"] = pc.is_in(words, _strings(_MARKS))
        flat: list = list(chain.from_iterable(chain.from_iterable(by_word)))
        terms, spellings, kinds, codes = (flat[column::4] for column in range(4))
        readings = np.empty(len(terms), READING)
        readings["kind"] = bytearray(kinds)
        readings["language"] = bytearray(map(CODES.index, codes))
        self._written = pa.concat_arrays([self._written, words])
        self.words = np.concatenate([self.words, added])
        self.readings = np.concatenate([self.readings, readings])
        self.terms = pa.concat_arrays([self.terms, _strings(terms)])
        self.spellings = pa.concat_arrays([self.spellings, _strings(spellings)])


def _strings(values: Iterable[str]) -> pa.Array:
    return pa.array(values, pa.large_string())
