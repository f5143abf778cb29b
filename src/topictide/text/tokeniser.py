"""From documents to weighted tokens."""

import threading
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from topictide.documents import Document
from topictide.text.lexicon import LANGUAGES, Lexicon
from topictide.text.normalise import fold
from topictide.text.numbering import END, number_words
from topictide.text.other_languages import cut_other, detect_other
from topictide.text.posts import read_post, spell_hashtag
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
        folded = (fold(word).replace(END, " ").strip().strip(TSHEG) for word in user_words)
        user_words = list(filter(None, folded))
        self._lexicon = Lexicon(user_words, stop_words, names)
        self._vocabulary = Vocabulary(self._lexicon)
        self._segmenter = Segmenter(segmenter, [*names, *user_words], self._lexicon.stop_words)
        self._lock = threading.Lock()

    def tokenise(self, documents: Sequence[Document]) -> Tokenised:
        """The result does not depend on what this tokeniser has read before."""
        others: list[str | None] = []
        with self._lock:
            if len(self._vocabulary.words) > REMEMBERED_WORDS:
                self._vocabulary = Vocabulary(self._lexicon)
            vocabulary = self._vocabulary
            distinct, occurrences, sizes = number_words(self._split(documents, others))
            words = vocabulary.look_up(distinct)
        numbers, shown = _number_terms(vocabulary, words, occurrences)
        keys = _keys(words, numbers, occurrences, sizes)
        tokens, kinds = _count(keys, len(documents), vocabulary.readings["kind"][shown])
        terms, spellings = (
            list(map(column.__getitem__, shown.tolist()))
            for column in (vocabulary.terms, vocabulary.spellings)
        )
        languages = _languages(tokens, vocabulary.readings["language"][shown])
        languages = [other or language for other, language in zip(others, languages, strict=True)]
        return Tokenised(tokens, terms, spellings, kinds, languages)

    def _split(self, documents: Sequence[Document], others: list[str | None]) -> Iterator[list[str]]:
        """The words of each field of each document. Hashtags count as part of the title."""
        for document in documents:
            (title, _), (text, hashtags) = read_post(document.title), read_post(document.text)
            others.append(other := detect_other(f"{title} {text}"))
            spellings = dict.fromkeys(form for tag in hashtags for form in (tag, spell_hashtag(tag)))
            keywords = "\n".join(document.keywords)
            for field in ("\n".join([title, *spellings]), keywords, document.description, text):
                if not field:
                    yield []
                else:
                    yield (
                        cut_other(fold(field).replace(END, " "), other)
                        if other
                        else self._segmenter.split(fold(field))
                    )


def _number_terms(
    vocabulary: Vocabulary, words: NDArray, occurrences: NDArray[np.int32]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The term of each of the vocabulary's readings, numbered by first appearance; each term's commonest."""
    sizes = words["size"].astype(np.int64)
    used = np.repeat(words["first"] - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
    uses = np.repeat(np.bincount(occurrences, minlength=len(words)), sizes)
    _, firsts, groups = np.unique(
        vocabulary.readings["term_id"][used], return_index=True, return_inverse=True
    )
    numbers = np.zeros(len(vocabulary.readings), np.int64)
    numbers[used] = np.argsort(np.argsort(firsts))[groups]
    used = used[np.lexsort((-uses, numbers[used]))]
    return numbers, used[np.flatnonzero(np.diff(numbers[used], prepend=-1))]


def _keys(
    words: NDArray, numbers: NDArray[np.int64], occurrences: NDArray[np.int32], sizes: NDArray[np.int64]
) -> NDArray[np.int64]:
    """One number for each reading of each occurrence, in order: its document, its term and its places."""
    places = _places(words, occurrences, sizes)
    rows = np.repeat(np.arange(len(sizes) // _FIELDS, dtype=np.int32), sizes.reshape(-1, _FIELDS).sum(axis=1))
    parts, held = [np.zeros(0, np.int64)], np.flatnonzero((words["size"] > 0).take(occurrences))
    compounds = (words["size"] > 1) * Place.COMPOUND.value
    while len(held):
        reading = len(parts) - 1
        codes = numbers.take(words["first"] + reading, mode="clip") << 8 | compounds
        own = occurrences.take(held)
        parts.append(rows.take(held).astype(np.int64) << 40 | codes.take(own) | places.take(held))
        held = held[(words["size"] > reading + 1).take(own)]
    keys = np.concatenate(parts)
    keys.sort()
    return keys


def _places(words: NDArray, occurrences: NDArray[np.int32], sizes: NDArray[np.int64]) -> NDArray[np.uint8]:
    """The places of each occurrence."""
    starts = sizes.cumsum() - sizes
    places = np.repeat(np.resize(_FIELD_PLACES, len(sizes)), sizes)
    lead, early = Place.LEAD.value, Place.FIRST_THIRD.value
    for start, size in np.stack([starts, sizes], axis=1)[_FIELDS - 1 :: _FIELDS].tolist():
        places[start : start + (size + 2) // 3] = early
        places[start : start + min(size, LEAD_LENGTH)] |= lead

    capitals = np.flatnonzero(words["is_capital"].take(occurrences))
    fields = np.searchsorted(starts, capitals, side="right") - 1
    is_telling = np.bincount(fields, minlength=len(sizes)) <= MOST_CAPITALS * sizes
    starts_sentence = (capitals == starts[fields]) | words["is_mark"][occurrences[capitals - 1]]
    places[capitals[is_telling[fields] & ~starts_sentence]] |= Place.NAMED.value
    return places


def _count(keys: NDArray[np.int64], total: int, kinds: NDArray[np.uint8]) -> tuple[Tokens, NDArray[np.uint8]]:
    """Sum keys into one token for each term of each document. A word that mostly has a capital is a name."""
    places, cells = keys.astype(np.uint8), keys >> 8
    term_ids = cells.astype(np.int32)
    capitals = np.bincount(term_ids[(places & Place.NAMED.value) > 0], minlength=len(kinds))
    kinds[(2 * capitals > np.bincount(term_ids, minlength=len(kinds))) & (kinds == Kind.WORD)] = Kind.NAME

    firsts = np.flatnonzero(np.append(len(keys) > 0, cells[1:] != cells[:-1]))
    term_ids, places = term_ids.take(firsts), np.bitwise_or.reduceat(places, firsts)
    places |= ((kinds >= Kind.NAME) * np.uint8(Place.NAMED)).take(term_ids)
    counts = np.minimum(np.diff(firsts, append=len(keys)), 255).astype(np.uint8)
    starts = np.searchsorted(firsts, np.searchsorted(keys, np.arange(total + 1) << 40)).astype(np.int64)
    return Tokens(starts, term_ids, weigh(counts, places), counts, places), kinds


def _languages(tokens: Tokens, codes: NDArray[np.uint8]) -> list[str | None]:
    """For each document, the language of most of its terms."""
    choices = (None, *LANGUAGES)
    cells = np.repeat(np.arange(len(tokens)) * len(choices), np.diff(tokens.starts)) + codes[tokens.term_ids]
    votes = np.bincount(cells, minlength=len(tokens) * len(choices)).reshape(-1, len(choices))
    votes[:, 0] = 0
    return [choices[code] for code in votes.argmax(axis=1).tolist()]
