"""The words that a tokeniser has met, each read once, as arrays."""

from collections import defaultdict
from itertools import count

import numpy as np

from topictide.text.lexicon import LANGUAGES, Lexicon
from topictide.text.segmenter import SENTENCE_MARKS

# A word has `size` readings from `first`: none if it is a stop word, several if it is a learned name.
WORD = np.dtype([("first", np.int32), ("size", np.int32), ("is_capital", bool), ("is_mark", bool)])
# `language` counts from 1 in LANGUAGES; 0 is none.
READING = np.dtype([("term_id", np.int32), ("kind", np.uint8), ("language", np.uint8)])
_LANGUAGE_CODES = {language: code for code, language in enumerate((None, *LANGUAGES))}


class Vocabulary:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._term_ids: dict[str, int] = {}
        # Looking a word up gives it an id.
        self.word_ids: defaultdict[str, int] = defaultdict(count().__next__)
        self.words = np.empty(0, WORD)
        self.readings = np.empty(0, READING)
        # For each reading, its term and its written form.
        self.spellings: list[tuple[str, str]] = []

    def read_new_words(self) -> None:
        """Extend the arrays to the words that have been given ids since the last call."""
        words, readings, term_ids = [], [], self._term_ids
        newest = reversed(self.word_ids)
        for word in [next(newest) for _ in range(len(self.word_ids) - len(self.words))][::-1]:
            terms = self._lexicon.read(word)
            words.append((len(self.spellings), len(terms), word[0].isupper(), word in SENTENCE_MARKS))
            for term, written, kind, language in terms:
                readings.append((term_ids.setdefault(term, len(term_ids)), kind, _LANGUAGE_CODES[language]))
                self.spellings.append((term, written))
        self.words = np.concatenate([self.words, np.array(words, WORD)])
        self.readings = np.concatenate([self.readings, np.array(readings, READING)])
