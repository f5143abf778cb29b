"""Groups of documents as centroids of TF-IDF vectors, and the links between topics that these give."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.sparse.vectors import (
    entry_rows,
    first_entries,
    only,
    top_k,
    top_k_of_product,
    unit_rows,
    vectorise,
)
from topictide.text.tokens import Frequencies, Kind, Tokens

# Terms kept of a document and of a group. Fewer are quicker, and miss the wider story that links topics.
DOCUMENT_TERMS, CENTROID_TERMS = 40, 300
# A document is as central as it is near to this many of its group's terms.
CORE_TERMS = 60
# One with fewer terms than this is less central, or a post of only the hashtag would be the most central.
FULL_DOCUMENT = 20

# Terms of its centroid that stand for a topic, for each of its documents. Linking costs their square.
TERMS_PER_DOCUMENT = 20
# The similarity from which two topics are related, and how many others a topic is linked to.
RELATED, MOST_LINKS = 0.1, 12
# Topics are related only if they come this near in time: another year's flood is another flood.
NEAR_DAYS = 30
# Pairs whose ordinary words have a lower cosine are not looked at. Lower costs time.
LEAST_WORDS = 0.06
# Names agree at least this share as well as words, or text without names would have no links.
UNNAMED = 0.25
# The overlap in time of topics that are undated, or that follow one another.
LEAST_OVERLAP = 0.3
# An episode shares little with the much larger story that it is part of, so their ratio of sizes, up to a
# limit, raises their similarity by this power. Higher folds neighbouring stories into every large one.
EPISODE_POWER, MOST_RATIO = 0.2, 10
ROWS_AT_ONCE = 1000


def word_vectors(tokens: Tokens, frequencies: Frequencies) -> csr_array:
    """A row for each document, top term first. Numbers are left out: they describe nothing alone."""
    vectors = vectorise(tokens, frequencies, DOCUMENT_TERMS)
    return only(vectors, frequencies.kinds[vectors.indices] != Kind.NUMBER)


def sum_groups(vectors: csr_array, starts: NDArray[np.integer]) -> csr_array:
    """For each i, the unit centroid of the rows `starts[i]:starts[i + 1]`, top term first."""
    size = vectors.shape[0]
    entries = (np.ones(size, np.float32), np.arange(size, dtype=np.int32), starts.astype(np.int32))
    return unit_rows(top_k_of_product(csr_array(entries, (len(starts) - 1, size)), vectors, CENTROID_TERMS))


def centralities(
    vectors: csr_array, centroids: csr_array, starts: NDArray[np.integer]
) -> NDArray[np.float32]:
    """Each row's cosine with the top terms of its group's centroid, less for a row that has few terms."""
    groups = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    cosines = (vectors * first_entries(centroids, CORE_TERMS)[groups]).sum(axis=1)
    # Rounding keeps the choice between equal documents the same on every machine.
    return (cosines * np.sqrt(np.minimum(np.diff(vectors.indptr) / FULL_DOCUMENT, 1))).round(5)


class Profiles(NamedTuple):
    """Topics, a row each."""

    centres: csr_array
    # Its documents on each day.
    days: csr_array
    # Its first and last days, or NaN.
    spans: NDArray[np.float64]
    sizes: NDArray[np.integer]


def link(
    topics: Profiles, is_name: NDArray[np.bool_], rows: NDArray[np.integer]
) -> tuple[NDArray[np.integer], NDArray[np.integer], NDArray[np.floating]]:
    """The links of some rows to all, as row, other row and similarity. `is_name` is by term.

    One story shares names, ordinary words and days. Names alone are one country's news, and words alone one
    field's, so the three are multiplied. Square roots keep a topic's own few terms from deciding.
    """
    tempered, named = topics.centres.sqrt(), is_name[topics.centres.indices]
    names, words = unit_rows(only(tempered, named)), unit_rows(only(tempered, ~named))
    by_word, days, sizes = words.T.tocsr(), unit_rows(topics.days.sqrt()), topics.sizes
    first, last = topics.spans.T
    found = []
    for part in np.array_split(rows, len(rows) // ROWS_AT_ONCE + 1):
        pairs = top_k_of_product(words[part], by_word, 8 * MOST_LINKS, LEAST_WORDS)
        own, other = part[entry_rows(pairs)], pairs.indices
        evidence = pairs.data * np.maximum((names[own] * names[other]).sum(axis=1), UNNAMED * pairs.data)
        evidence *= np.maximum((days[own] * days[other]).sum(axis=1), LEAST_OVERLAP)
        ratios = np.minimum(np.maximum(sizes[own] / sizes[other], sizes[other] / sizes[own]), MOST_RATIO)
        similarities = np.sqrt(evidence) * ratios**EPISODE_POWER
        is_far = np.maximum(first[own] - last[other], first[other] - last[own]) > NEAR_DAYS
        # Large topics come first, or a story's many small side topics would crowd out its large parts.
        pairs.data = similarities * np.sqrt(sizes[other])
        best = top_k(only(pairs, (similarities >= RELATED) & (own != other) & ~is_far), MOST_LINKS)
        found.append((part[entry_rows(best)], best.indices, best.data / np.sqrt(sizes[best.indices])))
    own, other, similarities = map(np.concatenate, zip(*found, strict=True))
    return own, other, similarities
