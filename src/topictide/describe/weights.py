"""TF-IDF vectors of sampled documents, and the centroids of their groups. Rows have their top term first."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.sparse.vectors import only, top_k_of_product, unit_rows, vectorise
from topictide.text.tokens import Frequencies, Kind, Tokens

# Terms kept of a document and of a group. Fewer are quicker, and miss the wider story that links topics.
DOCUMENT_TERMS, CENTROID_TERMS = 40, 300
# A document is as central as it is near to this many of its group's terms.
CORE_TERMS = 60
# One with fewer terms than this is less central, or a post of only the hashtag would be the most central.
FULL_DOCUMENT = 20


def word_vectors(tokens: Tokens, frequencies: Frequencies) -> csr_array:
    """Vectors without numbers, which describe nothing alone."""
    vectors = vectorise(tokens, frequencies, DOCUMENT_TERMS)
    return only(vectors, frequencies.kinds[vectors.indices] != Kind.NUMBER)


def sum_groups(vectors: csr_array, starts: NDArray[np.integer]) -> csr_array:
    """The unit centroid of the rows `starts[i]:starts[i + 1]`, for each i."""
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


def first_entries(matrix: csr_array, counts: NDArray[np.integer] | int) -> csr_array:
    """The matrix with only the first entries of each row."""
    kept = np.minimum(np.diff(matrix.indptr), counts)
    starts = np.append(0, kept.cumsum())
    entries = np.repeat(matrix.indptr[:-1] - starts[:-1], kept) + np.arange(starts[-1])
    return csr_array((matrix.data[entries], matrix.indices[entries], starts), shape=matrix.shape)
