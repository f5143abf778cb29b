"""TF-IDF vectors of documents and the centroids of groups.

This uses numpy and scipy alone: loading the compiled kernels of `sparse` would take longer than a hot list.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.text.tokens import Frequencies, Kind, Tokens

# IDF is tempered by this power and counts this many unseen documents, or the name of a story that fills the
# collection would weigh nothing.
IDF_POWER, UNSEEN_DOCUMENTS = 0.7, 50
# The weight of a term that only one document has, which is often a segmenter's error.
LONE_TERM = 0.5
# A document keeps the terms that weigh this share of its mean. Higher is quicker, and leaves fewer keywords.
KEPT_SHARE = 0.9
# A shorter document keeps all its terms.
SHORT_DOCUMENT = 30
# A document is as central as it is near to this many of its group's terms.
CORE_TERMS = 60


def sum_groups(vectors: csr_array, starts: NDArray[np.integer]) -> csr_array:
    """The unit centroid of the rows `starts[i]:starts[i + 1]` for each i, with its highest weight first."""
    size = vectors.shape[0]
    grouping = csr_array((np.ones(size, np.float32), np.arange(size), starts), shape=(len(starts) - 1, size))
    return sort_rows(unit_length(grouping @ vectors))


def centralities(
    vectors: csr_array, centroids: csr_array, starts: NDArray[np.integer]
) -> NDArray[np.float32]:
    """Each row's cosine with the top terms of its group's centroid."""
    groups = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    # Rounding keeps the choice between equal documents the same on every machine.
    return (vectors * first_entries(centroids, CORE_TERMS)[groups]).sum(axis=1).round(5)


def first_entries(matrix: csr_array, counts: NDArray[np.integer] | int) -> csr_array:
    """The matrix with only the first entries of each row."""
    kept = np.minimum(np.diff(matrix.indptr), counts)
    starts = np.append(0, kept.cumsum())
    entries = np.repeat(matrix.indptr[:-1] - starts[:-1], kept) + np.arange(starts[-1])
    return csr_array((matrix.data[entries], matrix.indices[entries], starts), shape=matrix.shape)


def tf_idf(tokens: Tokens, frequencies: Frequencies) -> csr_array:
    """A unit vector of each document's weightier terms. Numbers are left out."""
    counts = frequencies.document_counts
    idf = np.log(np.maximum((frequencies.document_total + UNSEEN_DOCUMENTS) / (counts + 0.5), 2)) ** IDF_POWER
    idf[counts == 1] *= LONE_TERM
    idf[frequencies.kinds == Kind.NUMBER] = 0
    weights = tokens.weights * idf.astype(np.float32)[tokens.term_ids]
    shape = (len(tokens), len(idf))
    sizes = np.diff(tokens.starts)
    totals = csr_array((weights, tokens.term_ids, tokens.starts), shape=shape).sum(axis=1)
    least = np.where(sizes > SHORT_DOCUMENT, KEPT_SHARE * totals / np.maximum(sizes, 1), 0)
    kept = np.flatnonzero(weights > np.repeat(least.astype(np.float32), sizes))
    return unit_length(
        csr_array((weights[kept], tokens.term_ids[kept], kept.searchsorted(tokens.starts)), shape)
    )


def unit_length(matrix: csr_array) -> csr_array:
    """Scale each row to unit length, in place."""
    squares = csr_array((matrix.data**2, matrix.indices, matrix.indptr), shape=matrix.shape)
    matrix.data /= np.repeat(np.sqrt(squares.sum(axis=1)), np.diff(matrix.indptr))
    return matrix


def sort_rows(matrix: csr_array) -> csr_array:
    """Sort each row of unit length by falling weight."""
    rows = np.repeat(np.arange(matrix.shape[0], dtype=np.float64), np.diff(matrix.indptr))
    order = np.argsort(2 * rows - matrix.data)
    return csr_array((matrix.data[order], matrix.indices[order], matrix.indptr), shape=matrix.shape)
