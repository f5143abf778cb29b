"""The words that a tokeniser has met, each read once, as arrays."""

from collections import defaultdict
from itertools import chain, compress, count

import numpy as np
from numpy.typing import NDArray

from topictide.text.lexicon import LANGUAGES, Lexicon
from topictide.text.segmenter import SENTENCE_MARKS

# A word has `size` readings from `first`: none if it is a stop word, several if it is a learned name.
WORD = np.dtype([("first", np.int32), ("size", np.int16), ("is_capital", bool), ("is_mark", bool)])
# `language` counts from 1 in LANGUAGES; 0 is none.
READING = np.dtype([("term_id", np.int32), ("kind", np.uint8), ("language", np.uint8)], align=True)
_LANGUAGE_CODES = {language: code for code, language in enumerate((None, *LANGUAGES))}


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
        self._read(list(compress(words, (ids >= len(self.words)).tolist())))
        return self.words.take(ids)

    def _read(self, words: list[str]) -> None:
        found = list(map(self._lexicon.read, words))
        added = np.empty(len(words), WORD)
        added["size"] = list(map(len, found))
        added["first"] = len(self.readings) + added["size"].cumsum() - added["size"]
        added["is_capital"] = [word[0].isupper() for word in words]
        added["is_mark"] = list(map(SENTENCE_MARKS.__contains__, words))
        fields: list = list(chain.from_iterable(chain.from_iterable(found)))
        terms, spellings, kinds, languages = (fields[at::4] for at in range(4))
        readings = np.empty(len(terms), READING)
        readings["term_id"] = list(map(self._term_ids.__getitem__, terms))
        readings["kind"] = bytearray(kinds)
        readings["language"] = bytearray(map(_LANGUAGE_CODES.__getitem__, languages))
        self.words = np.concatenate([self.words, added])
        self.readings = np.concatenate([self.readings, readings])
        self.terms += terms
        self.spellings += spellings
