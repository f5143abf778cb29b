"""From documents to weighted tokens."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from topictide.documents import Document
from topictide.text.lexicon import LANGUAGES, Lexicon, Term
from topictide.text.normalise import fold
from topictide.text.segmenter import SENTENCE_MARKS, Segmenter
from topictide.text.tibetan import TSHEG
from topictide.text.tokens import Kind, Place, Tokenised, Tokens
from topictide.text.weights import weigh

# Words and marks that make the lead: about one sentence of news.
LEAD_LENGTH = 40
# Capitals say nothing in a field where more words than this have one, as in Title Case.
MOST_CAPITALS = 0.6
REMEMBERED_WORDS = 500_000
_FIELD_PLACES = np.array([Place.TITLE, Place.KEYWORDS, Place.DESCRIPTION, 0], np.uint8)
_FIELDS = len(_FIELD_PLACES)


@dataclass(frozen=True)
class _Words:
    """Every word of every field, in order."""

    distinct: list[str]
    ids: NDArray[np.int32]
    sizes: NDArray[np.int64]  # Of each field of each document.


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
        lexicon = Lexicon(user_words, stop_words, names)
        self._read = lru_cache(REMEMBERED_WORDS)(lexicon.read)
        self._segmenter = Segmenter(segmenter, [*names, *user_words], lexicon.stop_words)

    def tokenise(self, documents: Sequence[Document]) -> Tokenised:
        words = self._split(documents)
        readings = list(map(self._read, words.distinct))
        terms = list(chain.from_iterable(readings))
        # An occurrence of a word gives one entry for each of its terms; `entries` index `terms`.
        sizes = np.fromiter(map(len, readings), np.int32, len(readings))
        repeats = sizes[words.ids]
        occurrences = np.repeat(np.arange(len(words.ids), dtype=np.int32), repeats)
        entries = (sizes.cumsum()[words.ids] - repeats.cumsum())[occurrences] + np.arange(len(occurrences))
        rows = np.repeat(np.arange(len(documents)), words.sizes.reshape(-1, _FIELDS).sum(axis=1))[occurrences]
        return _count(len(documents), terms, entries, rows, _places(words)[occurrences])

    def _split(self, documents: Sequence[Document]) -> _Words:
        index: defaultdict[str, int] = defaultdict(count().__next__)
        ids: list[int] = []
        ends = [0]
        for document in documents:
            for field in (document.title, "\n".join(document.keywords), document.description, document.text):
                if field:
                    ids += map(index.__getitem__, self._segmenter.split(fold(field)))
                ends.append(len(ids))
        return _Words(list(index), np.fromiter(ids, np.int32, len(ids)), np.diff(ends))


def _places(words: _Words) -> NDArray[np.uint8]:
    """The places of each occurrence."""
    sizes = words.sizes
    starts = sizes.cumsum() - sizes
    places = np.repeat(np.resize(_FIELD_PLACES, len(sizes)), sizes)
    for start, size in zip(starts[_FIELDS - 1 :: _FIELDS], sizes[_FIELDS - 1 :: _FIELDS], strict=True):
        places[start : start + min(size, LEAD_LENGTH)] |= Place.LEAD.value
        places[start : start + (size + 2) // 3] |= Place.FIRST_THIRD.value

    capitals = np.flatnonzero(np.array([word[0].isupper() for word in words.distinct], bool)[words.ids])
    is_mark = np.array([word in SENTENCE_MARKS for word in words.distinct], bool)
    fields = np.searchsorted(starts, capitals, side="right") - 1
    is_telling = np.bincount(fields, minlength=len(sizes)) <= MOST_CAPITALS * sizes
    is_named = is_telling[fields] & (capitals != starts[fields]) & ~is_mark[words.ids[capitals - 1]]
    places[capitals[is_named]] |= Place.NAMED.value
    return places


def _count(
    total: int,
    terms: list[Term],
    entries: NDArray[np.int64],
    rows: NDArray[np.int64],
    places: NDArray[np.uint8],
) -> Tokenised:
    """Sum occurrences into one token for each term of each document."""
    index: defaultdict[str, int] = defaultdict(count().__next__)
    ids = np.array([index[term.term] for term in terms], np.int64)
    # Of the spellings of a term, the commonest is shown.
    uses = np.bincount(entries, minlength=len(terms))
    order = np.lexsort((-uses, ids))
    shown = [terms[i] for i in order[np.flatnonzero(np.diff(ids[order], prepend=-1))].tolist()]
    kinds = np.array([term.kind for term in shown], np.uint8)
    term_ids = ids[entries]
    capitals = np.bincount(term_ids[(places & Place.NAMED.value) > 0], minlength=len(index))
    kinds[(2 * capitals > np.bincount(ids, uses, len(index))) & (kinds == Kind.WORD)] = Kind.NAME

    keys = np.sort(rows << 40 | term_ids << 8 | places)
    firsts = np.flatnonzero(np.diff(keys >> 8, prepend=-1))
    token_ids = (keys[firsts] >> 8).astype(np.int32)
    token_places = np.bitwise_or.reduceat(keys.astype(np.uint8), firsts)
    token_places[kinds[token_ids] >= Kind.NAME] |= Place.NAMED.value
    counts = np.minimum(np.diff(firsts, append=len(keys)), 255).astype(np.uint8)
    starts = np.searchsorted(keys[firsts] >> 40, np.arange(total + 1)).astype(np.int64)
    tokens = Tokens(starts, token_ids, weigh(counts, token_places), counts, token_places)
    return Tokenised(tokens, list(index), [term.word for term in shown], kinds, _languages(tokens, shown))


def _languages(tokens: Tokens, terms: list[Term]) -> list[str | None]:
    """For each document, the language of most of its terms."""
    choices = (None, *LANGUAGES)
    codes = np.array([choices.index(term.language) for term in terms], np.int64)[tokens.term_ids]
    cells = np.repeat(np.arange(len(tokens)) * len(choices), np.diff(tokens.starts)) + codes
    votes = np.bincount(cells, minlength=len(tokens) * len(choices)).reshape(-1, len(choices))
    votes[:, 0] = 0
    return [choices[code] for code in votes.argmax(axis=1).tolist()]
