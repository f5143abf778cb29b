"""Ranking documents and topics by the words of a query."""

import math
import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from topictide.documents import Document
from topictide.errors import InputError
from topictide.search.phrases import documents_containing
from topictide.store.database import Row, Store, query
from topictide.text.recipe import Recipe
from topictide.text.scripts import HAS_HAN
from topictide.text.store import find_terms

_PARTS = re.compile(r'["“]([^"”]+)["”]|([^\s"“”]+)')
# Each term costs a pass over the tokens.
MOST_TERMS = 100


class _Part(NamedTuple):
    text: str
    terms: list[str]
    is_quoted: bool

    @property
    def needs_text(self) -> bool:
        """One spelled word is found by its term. Anything else may have been segmented in other ways."""
        return self.is_quoted or len(self.terms) != 1 or bool(HAS_HAN.search(self.text))


def search(store: Store, recipe: Recipe, text: str, limit: int) -> tuple[int, list[Row], list[Row]]:
    """How many documents match, the best of them, and the topics with the best matches.

    A document must hold every part of the query, as a phrase or as all of the part's terms; a quoted
    part, as a phrase.
    """
    parts = _parts(recipe, text)
    total, last = store.tuples("select count(*), coalesce(max(document_id), 0) from internal.documents")[0]
    scores, matches = np.zeros(last + 1), np.full(last + 1, bool(parts))
    by_terms = [(part, _score_terms(store, part.terms, total, scores)) for part in parts]
    # Reading text is the slow part, so the rarest comes first, and each reads only what still matches.
    for part, holds in sorted(by_terms, key=lambda each: (each[0].needs_text, each[1].sum())):
        rarity = _rarity(int(holds.sum()), total)
        holds &= not part.is_quoted
        if part.needs_text:
            holders = documents_containing(store, part.text, np.flatnonzero(matches))
            holds[holders] = True
            scores[holders] += rarity
        matches &= holds
    ids = np.flatnonzero(matches)
    hits = pa.table({"document_id": ids, "score": scores[ids].round(2)})
    documents = store.rows(query("search/documents"), hits=hits, limit=limit)
    return len(ids), documents, store.rows(query("search/topics"), hits=hits, limit=limit)


def _score_terms(
    store: Store, terms: list[str], total: int, scores: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Add each term to the scores of its documents. By id, whether a document has all the terms."""
    held = np.zeros(len(scores), np.int32)
    for term_id in find_terms(store, terms).values():
        postings = store.arrow(query("search/postings"), term_id=term_id)
        ids = postings["document_id"].to_numpy()
        held[ids] += 1
        scores[ids] += postings["strength"].to_numpy() * _rarity(len(ids), total)
    return held == max(len(terms), 1)


def _parts(recipe: Recipe, text: str) -> list[_Part]:
    """Beside other words, English stop words are left out."""
    parts = [
        _Part(quoted or plain, recipe.tokenise([Document(text=quoted or plain)]).terms, bool(quoted))
        for quoted, plain in _PARTS.findall(text)
    ]
    if sum(len(part.terms) or 1 for part in parts) > MOST_TERMS:
        raise InputError(f"a search takes up to {MOST_TERMS} words; to match a whole story, use `watch add`")
    return [part for part in parts if part.terms or part.is_quoted or not part.text.isascii()] or parts


def _rarity(count: int, total: int) -> float:
    return math.log(1 + total / max(count, 1))
