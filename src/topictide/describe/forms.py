"""Notices in which only names change: they share their ordinary words, but each has a subject of its own."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.describe.routine import LEAST_TEXTS
from topictide.sparse.vectors import entry_rows, only, unit_rows

# The share of a topic's texts whose heaviest term no other of them has. Reports of one event share theirs.
OWN_SUBJECT = 0.75
# The mean cosine of their ordinary words. Lower takes a wave of similar events for a form.
SAME_WORDS = 0.5


def find_forms(vectors: csr_array, topics: NDArray[np.integer], is_word: NDArray[np.bool_]) -> set[int]:
    """The topics that are such notices. Each row has a topic or -1, and `is_word` is by term."""
    sizes = np.bincount(topics + 1)[topics + 1]
    rows = np.flatnonzero((topics >= 0) & (sizes >= LEAST_TEXTS) & (np.diff(vectors.indptr) > 0))
    vectors, topics = vectors[rows], topics[rows]
    keys = topics[entry_rows(vectors)].astype(np.int64) << 32 | vectors.indices
    subjects, keys = keys[vectors.indptr[:-1]], np.sort(keys)
    is_own = np.searchsorted(keys, subjects, "right") - np.searchsorted(keys, subjects) == 1
    forms = set()
    for topic in np.flatnonzero(np.bincount(topics, is_own) > OWN_SUBJECT * np.bincount(topics)).tolist():
        texts = vectors[topics == topic]
        words = unit_rows(only(texts, is_word[texts.indices]))
        count = texts.shape[0]
        if (words @ words.T).sum() - count > SAME_WORDS * count * (count - 1):
            forms.add(topic)
    return forms
