"""A watch's matches, with the terms that made each one match."""

import re
from collections.abc import Sequence

import numpy as np

from topictide.store.database import Row, Store
from topictide.text.phrases import phrase_pattern
from topictide.text.store import read_terms
from topictide.track.matches import best_matches, read_matches
from topictide.track.store import Watch, find_watch

TERMS_SHOWN = 6
# Matches that stand for the story.
TYPICAL = 200


def explained_matches(store: Store, name: str, order: str, limit: int) -> list[Row]:
    watch = find_watch(store, name)
    rows = read_matches(store, watch, order, limit)
    terms = _phrases(watch, rows) if watch.kind == "keywords" or not rows else _terms(store, watch, rows)
    return [row | {"terms": found} for row, found in zip(rows, terms, strict=True)]


def _phrases(watch: Watch, rows: Sequence[Row]) -> list[list[str]]:
    patterns = {phrase: re.compile(phrase_pattern(phrase)) for phrase in (*watch.keywords, *watch.required)}
    return [
        [
            phrase
            for phrase, each in patterns.items()
            if any(each.search(row[f] or "") for f in ("title", "text"))
        ]
        for row in rows
    ]


def _terms(store: Store, watch: Watch, rows: Sequence[Row]) -> list[list[str]]:
    """The terms that add most to each document's cosine with the watch's examples and best matches."""
    from topictide.track.follower import Follower

    follower = Follower(store, [watch])
    best = follower.vectors(best_matches(store, watch, TYPICAL))
    samples, learned = follower.stories.samples, follower.stories.learned
    groups = (best, samples.vectors, learned.vectors)
    weights = np.sum([group.mean(axis=0) for group in groups if group.shape[0]], axis=0)
    vectors = follower.vectors(np.array([row["document_id"] for row in rows]))
    shares = vectors.data * weights[vectors.indices]
    chosen = []
    for start, end in zip(vectors.indptr, vectors.indptr[1:], strict=False):
        top = start + np.argsort(-shares[start:end], kind="stable")[:TERMS_SHOWN]
        chosen.append(vectors.indices[top[shares[top] > 0]])
    words = read_terms(store, np.concatenate(chosen))
    return [[words[term_id]["word"] for term_id in term_ids] for term_ids in chosen]
