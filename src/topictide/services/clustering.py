"""Clustering stored documents by any method, without writing to the store."""

import logging
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.describe.headlines import headline
from topictide.errors import InputError
from topictide.methods.method import Corpus, Method
from topictide.report.masking import masker
from topictide.report.measures import read_in_scope
from topictide.scope import Scope
from topictide.services.evaluation import MOST_DOCUMENTS, check_size
from topictide.sparse.vectors import entry_rows, only, top_k
from topictide.store.access import reading
from topictide.store.database import Row, Store
from topictide.text.store import read_frequencies, read_terms, read_tokens
from topictide.text.tokens import Kind
from topictide.workspace import Workspace

log = logging.getLogger(__name__)

KEYWORDS = 5


def cluster_documents(workspace: Workspace, method: Method, scope: Scope) -> list[Row]:
    """A masked row for each document: the largest cluster first, and in each the most typical first."""
    with reading(workspace) as store:
        documents = read_in_scope(store, "cluster/documents", scope, limit=MOST_DOCUMENTS + 1)
        if not documents:
            raise InputError("no document is in that period and filter; try --period all")
        check_size(len(documents), "that period", "choose a shorter one, or a --source")
        span = scope.span
        days = f"from {span.first_day} to {span.last_day}" if span.start else "of all time"
        log.info("Clustering %s documents %s", f"{len(documents):,}", days)
        return _cluster(store, method, documents, masker(workspace.settings))


def _cluster(store: Store, method: Method, documents: list[Row], hide: Callable[[str], str]) -> list[Row]:
    tokens = read_tokens(store, [document["document_id"] for document in documents])
    days = np.array([document["days"] for document in documents], np.float64)
    corpus = Corpus(tokens, read_frequencies(store), days)
    found = method.cluster(corpus)
    topics, sizes = found.topics, np.bincount(found.topics)
    sums = csr_array((np.ones(len(topics), np.float32), (topics, np.arange(len(topics))))) @ corpus.vectors
    # A number says little, and may be someone's phone.
    keywords = _keywords(store, only(sums, corpus.frequencies.kinds[sums.indices] != Kind.NUMBER))
    rows = [
        {
            "cluster": topic + 1,
            "cluster_size": int(sizes[topic]),
            "cluster_keywords": hide(keywords[topic]),
            **{name: document[name] for name in ("document_id", "external_id", "topic_id", "day", "source")},
            "title": headline(hide(document["title"] or ""), hide(document["opening"])),
            **(_memberships(found.memberships[row]) if found.memberships is not None else {}),
        }
        for row, (document, topic) in enumerate(zip(documents, topics.tolist(), strict=True))
    ]
    return [rows[row] for row in np.lexsort((-_typicality(corpus.vectors, topics), topics))]


def _keywords(store: Store, sums: csr_array) -> list[str]:
    leading = top_k(sums, KEYWORDS)
    terms = read_terms(store, np.unique(leading.indices))
    return [
        ", ".join(terms[term]["word"] for term in ids.tolist())
        for ids in np.split(leading.indices, leading.indptr[1:-1])
    ]


def _typicality(vectors: csr_array, topics: NDArray[np.int64]) -> NDArray:
    """Each document's product with the sum of its cluster."""
    rows = entry_rows(vectors)
    _, cells = np.unique(topics[rows] * vectors.shape[1] + vectors.indices, return_inverse=True)
    return np.bincount(rows, vectors.data * np.bincount(cells, vectors.data)[cells], len(topics))


def _memberships(shares: NDArray[np.float32]) -> Row:
    """A document's membership in its own cluster, and in the next likeliest."""
    ranked = [column for column in np.argsort(-shares, kind="stable")[:2].tolist() if shares[column] > 0]
    own, second = (*ranked, None, None)[:2]
    return {
        "membership": 1.0 if own is None else round(float(shares[own]), 4),
        "second_cluster": None if second is None else second + 1,
        "second_membership": None if second is None else round(float(shares[second]), 4),
    }
