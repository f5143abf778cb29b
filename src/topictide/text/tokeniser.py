"""From documents to weighted tokens."""

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from topictide.documents import Document
from topictide.text.lexicon import LANGUAGES, Lexicon
from topictide.text.normalise import fold
from topictide.text.segmenter import Segmenter
from topictide.text.tibetan import TSHEG
from topictide.text.tokens import Kind, Place, Tokenised, Tokens
from topictide.text.vocabulary import Vocabulary
from topictide.text.weights import weigh

# Words and marks that make the lead: about one sentence of news.
LEAD_LENGTH = 40
# Capitals say nothing in a field where more words than this have one, as in Title Case.
MOST_CAPITALS = 0.6
# Past this many words the vocabulary starts afresh, trading speed for memory.
REMEMBERED_WORDS = 500_000
_FIELD_PLACES = np.array([Place.TITLE, Place.KEYWORDS, Place.DESCRIPTION, 0], np.uint8)
_FIELDS = len(_FIELD_PLACES)


class Tokeniser:
    """Tokenises Chinese, English and Tibetan, also mixed in one text.

    >>> Tokeniser().tokenise([Document(text="Floods hit 北京")]).terms
    ['flood', 'hit', '北京']
    """

    def __init__(
        self,
        segmenter: str = "rjieba",
        user_words: Sequence[str] = (),
        stop_words: Sequence[str] = (),
        names: Sequence[str] = (),
    ) -> None:
        user_words = [folded for word in user_words if (folded := fold(word).strip().strip(TSHEG))]
        self._lexicon = Lexicon(user_words, stop_words, names)
        self._vocabulary = Vocabulary(self._lexicon)
        self._segmenter = Segmenter(segmenter, [*names, *user_words], self._lexicon.stop_words)
        self._lock = threading.Lock()

    def tokenise(self, documents: Sequence[Document]) -> Tokenised:
        """The result does not depend on what this tokeniser has read before."""
        with self._lock:
            if len(self._vocabulary.words) > REMEMBERED_WORDS:
                self._vocabulary = Vocabulary(self._lexicon)
            vocabulary = self._vocabulary
            word_ids, sizes = self._split(documents)
            vocabulary.read_new_words()
        places = _places(vocabulary.words, word_ids, sizes)
        rows = np.repeat(np.arange(len(documents)), sizes.reshape(-1, _FIELDS).sum(axis=1))
        # An occurrence of a word gives one entry for each of its readings.
        repeats = vocabulary.words["size"].take(word_ids)
        places[repeats > 1] |= Place.COMPOUND.value
        entries = np.repeat(np.arange(len(word_ids)), repeats)
        offsets = vocabulary.words["first"].take(word_ids) - (repeats.cumsum(dtype=np.int32) - repeats)
        readings = offsets[entries] + np.arange(len(entries))
        return _count(len(documents), vocabulary, readings, rows[entries], places[entries])

    def _split(self, documents: Sequence[Document]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The id of every word in order, and how many are in each field of each document."""
        word_id = self._vocabulary.word_ids.__getitem__
        ids: list[int] = []
        ends = [0]
        for document in documents:
            for field in (document.title, "\n".join(document.keywords), document.description, document.text):
                if field:
                    ids += map(word_id, self._segmenter.split(fold(field)))
                ends.append(len(ids))
        return np.fromiter(ids, np.int64, len(ids)), np.diff(ends)


def _places(words: NDArray, word_ids: NDArray[np.int64], sizes: NDArray[np.int64]) -> NDArray[np.uint8]:
    """The places of each occurrence."""
    starts = sizes.cumsum() - sizes
    places = np.repeat(np.resize(_FIELD_PLACES, len(sizes)), sizes)
    lead, early = Place.LEAD.value, Place.FIRST_THIRD.value
    for start, size in np.stack([starts, sizes], axis=1)[_FIELDS - 1 :: _FIELDS].tolist():
        places[start : start + (size + 2) // 3] = early
        places[start : start + min(size, LEAD_LENGTH)] |= lead

    capitals = np.flatnonzero(words["is_capital"].take(word_ids))
    fields = np.searchsorted(starts, capitals, side="right") - 1
    is_telling = np.bincount(fields, minlength=len(sizes)) <= MOST_CAPITALS * sizes
    starts_sentence = (capitals == starts[fields]) | words["is_mark"][word_ids[capitals - 1]]
    places[capitals[is_telling[fields] & ~starts_sentence]] |= Place.NAMED.value
    return places


def _count(
    total: int,
    vocabulary: Vocabulary,
    readings: NDArray[np.int64],
    rows: NDArray[np.int64],
    places: NDArray[np.uint8],
) -> Tokenised:
    """Sum entries into one token for each term of each document."""
    term_ids, shown = _number_terms(vocabulary, readings)
    kinds = vocabulary.readings["kind"][shown]
    capitals = np.bincount(term_ids[(places & Place.NAMED.value) > 0], minlength=len(shown))
    kinds[(2 * capitals > np.bincount(term_ids, minlength=len(shown))) & (kinds == Kind.WORD)] = Kind.NAME

    keys = np.sort(rows << 40 | term_ids << 8 | places)
    firsts = np.flatnonzero(np.diff(keys >> 8, prepend=-1))
    token_ids = (keys[firsts] >> 8).astype(np.int32)
    token_places = np.bitwise_or.reduceat(keys.astype(np.uint8), firsts)
    token_places[kinds[token_ids] >= Kind.NAME] |= Place.NAMED.value
    counts = np.minimum(np.diff(firsts, append=len(keys)), 255).astype(np.uint8)
    starts = np.searchsorted(keys[firsts] >> 40, np.arange(total + 1)).astype(np.int64)
    tokens = Tokens(starts, token_ids, weigh(counts, token_places), counts, token_places)
    spellings = list(map(vocabulary.spellings.__getitem__, shown.tolist()))
    terms, words = [term for term, _ in spellings], [word for _, word in spellings]
    return Tokenised(tokens, terms, words, kinds, _languages(tokens, vocabulary.readings["language"][shown]))


def _number_terms(
    vocabulary: Vocabulary, readings: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each entry's term, numbered by first appearance, and each term's commonest reading."""
    uses = np.bincount(readings, minlength=len(vocabulary.readings))
    first_use = np.full(len(uses), len(readings))
    np.minimum.at(first_use, readings, np.arange(len(readings)))
    used = np.flatnonzero(uses)
    used = used[np.argsort(first_use[used])]
    _, firsts, groups = np.unique(
        vocabulary.readings["term_id"][used], return_index=True, return_inverse=True
    )
    numbers = np.argsort(np.argsort(firsts))[groups]
    order = np.lexsort((-uses[used], numbers))
    term_ids = np.zeros(len(uses), np.int64)
    term_ids[used] = numbers
    return term_ids[readings], used[order[np.flatnonzero(np.diff(numbers[order], prepend=-1))]]


def _languages(tokens: Tokens, codes: NDArray[np.uint8]) -> list[str | None]:
    """For each document, the language of most of its terms."""
    choices = (None, *LANGUAGES)
    cells = np.repeat(np.arange(len(tokens)) * len(choices), np.diff(tokens.starts)) + codes[tokens.term_ids]
    votes = np.bincount(cells, minlength=len(tokens) * len(choices)).reshape(-1, len(choices))
    votes[:, 0] = 0
    return [choices[code] for code in votes.argmax(axis=1).tolist()]
