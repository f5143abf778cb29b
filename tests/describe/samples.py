"""Samples made from real tokens, with no store."""

from collections import Counter

import numpy as np

from topictide.describe.centroids import centralities, sum_groups, word_vectors
from topictide.describe.description import describe
from topictide.describe.sample import Member, Sample, terms_by_id
from topictide.documents import Document
from topictide.text.tokeniser import Tokeniser

TOKENISER = Tokeniser()


def sample_of(*texts, days=None):
    found = TOKENISER.tokenise([Document(text=text) for text in texts])
    frequencies = found.frequencies()
    frequencies.document_counts[:] = 0  # Every term is as rare as any other.
    vectors, starts = word_vectors(found.tokens, frequencies), np.array([0, len(texts)])
    centroid, days = sum_groups(vectors, starts), days or [None] * len(texts)
    nearness, counts = centralities(vectors, centroid, starts), Counter(days)
    own = np.split(vectors.indices, vectors.indptr[1:-1])
    members = [
        Member(row, "", text, days[row], counts[days[row]], nearness[row], own[row][:12].tolist())
        for row, text in enumerate(texts)
    ]
    terms = terms_by_id(range(len(found.terms)), found.terms, found.words, found.kinds.tolist())
    top = zip(centroid.indices[:24].tolist(), centroid.data.tolist(), strict=False)
    return Sample(members, {terms[term_id]: weight for term_id, weight in top})


def described(*texts, days=None):
    return describe(sample_of(*texts, days=days))
