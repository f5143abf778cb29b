"""Nearest neighbours by cosine, through an inverted index with champion lists.

A term's champion list is the rows in which it weighs most (Manning, Raghavan and Schütze, Introduction to
Information Retrieval, 7.1.3). Searching only those keeps the cost linear, however common a term is.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from topictide.sparse.vectors import entry_rows, only, top_k, top_k_of_product

# The length of a champion list. Shorter is quicker, and understates the cosines that common terms give.
CHAMPIONS = 600
# Below this cosine two documents share nothing but chance words.
LEAST_COSINE = 0.03


def nearest(
    vectors: csr_array, count: int, champions: int = CHAMPIONS, is_asked: NDArray[np.bool_] | None = None
) -> csr_array:
    """For each row, or each that is asked for, the cosines of the `count` nearest others, nearest first."""
    queries = vectors if is_asked is None else only(vectors, is_asked[entry_rows(vectors)])
    near = nearest_among(queries, vectors, count + 1, champions)
    others = only(near, near.indices != entry_rows(near))
    return only(others, np.arange(others.nnz) - others.indptr[entry_rows(others)] < count)


def nearest_among(
    queries: csr_array, candidates: csr_array, count: int, champions: int = CHAMPIONS
) -> csr_array:
    """For each query, the cosines of the `count` nearest candidates, nearest first."""
    is_asked = np.zeros(queries.shape[1], bool)
    is_asked[queries.indices] = True
    postings = candidates.T.tocsr()
    # Cutting costs as much for a short list as for a long one. So only the long are cut, as new terms.
    long = np.flatnonzero(is_asked & (np.diff(postings.indptr) > champions))
    if len(long):
        terms = np.arange(len(is_asked), dtype=queries.indices.dtype)
        terms[long] = len(terms) + np.arange(len(long))
        postings = vstack([postings, top_k(postings[long], champions)], format="csr")
        shape = queries.shape[0], postings.shape[0]
        queries = csr_array((queries.data, terms[queries.indices], queries.indptr), shape)
    return top_k_of_product(queries, postings, count, LEAST_COSINE)
