"""Ranking documents and topics by the words of a query."""

import math
import re

import numpy as np
import pyarrow as pa

from topictide.documents import Document
from topictide.store.database import Row, Store, query
from topictide.store.phrases import documents_containing
from topictide.store.tokens import find_terms
from topictide.text.batches import Recipe
from topictide.text.normalise import HAS_HAN

_PARTS = re.compile(r'["“]([^"”]+)["”]|([^\s"“”]+)')
# Each term costs a pass over the tokens.
MOST_TERMS = 24


def search(store: Store, recipe: Recipe, text: str, limit: int) -> tuple[int, list[Row], list[Row]]:
    """How many documents match, the best of them, and the topics with the best matches.

    A document must hold every part of the query, as a phrase or as all of the part's terms; a quoted
    part, as a phrase.
    """
    total = store.value("select count(*) from internal.documents")
    size = (store.value("select max(document_id) from internal.documents") or 0) + 1
    scores, matches = np.zeros(size), None
    parts = _PARTS.findall(text)
    for quoted, plain in parts:
        found = recipe.tokenise([Document(text=quoted or plain)])
        terms = found.terms[:MOST_TERMS]
        if plain and not terms and len(parts) > 1 and plain.isascii():
            continue  # "the" in a question is not worth a pass over the text.
        held = np.zeros(size, np.int32)
        for term_id in find_terms(store, terms).values():
            postings = store.arrow(query("search/postings"), term_id=term_id)
            ids = postings["document_id"].to_numpy()
            held[ids] += 1
            scores[ids] += postings["strength"].to_numpy() * _rarity(len(ids), total)
        holds = (held == len(terms)) & bool(terms and plain)
        if quoted or len(terms) != 1 or HAS_HAN.search(plain):
            ids = documents_containing(store, quoted or plain)
            holds[ids] = True
            scores[ids] += _rarity(len(ids), total)
        matches = holds if matches is None else matches & holds
    ids = np.flatnonzero(matches) if matches is not None else np.array([], np.int64)
    hits = pa.table({"document_id": ids, "score": scores[ids].round(2)})
    documents = store.rows(query("search/documents"), hits=hits, limit=limit)
    return len(ids), documents, store.rows(query("search/topics"), hits=hits, limit=limit)


def _rarity(count: int, total: int) -> float:
    return math.log(1 + total / max(count, 1))
