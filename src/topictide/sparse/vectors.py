"""TF-IDF vectors of documents, cut to their top terms, and the sparse operations that work on them."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, csr_matrix, eye_array
from sparse_dot_topn import sp_matmul_topn

from topictide.text.tokens import Frequencies, Kind, Tokens

# More terms link long documents by their background, and cost time; fewer lose the links within a story.
TERMS_KEPT = 80
# IDF is tempered by this power, or the name of a story that fills the collection would count for nothing.
IDF_POWER = 0.7
# IDF is computed as if so many more documents lacked the term. A small collection cannot show which words are
# ordinary, but a name is rare in any. More for names parts reports that only name different sources.
UNSEEN_FOR_WORD, UNSEEN_FOR_NAME = 10, 300
# No word or name counts as commoner than one in so many, or a collection on one story would share no terms.
COMMONEST_WORD, COMMONEST_NAME = 2, 20
# A term that its documents repeat is what they are about. More joins long stories, and look-alikes too.
REPETITION_POWER = 0.25
# A word of one document links nothing, and a number links by chance. Both still tell documents apart.
LONE_TERM, NUMBER = 0.5, 0.7
# Work on fewer entries than this is done sooner than threads start.
THREADED_ENTRIES = 20_000
# Work on more is cut into this many parts, on any machine. With more, scipy searches rows slowly.
PARTS = 2

Result = TypeVar("Result")


def vectorise(tokens: Tokens, frequencies: Frequencies, count: int = TERMS_KEPT) -> csr_array:
    """One row a document, top term first. A document with no tokens gets an empty row."""
    size = len(frequencies.kinds)
    is_few = len(tokens.term_ids) < size  # Then the cost does not grow with the vocabulary.
    idf = _idf(frequencies, tokens.term_ids) if is_few else _idf(frequencies, slice(None))[tokens.term_ids]
    entries = tokens.weights * idf, tokens.term_ids, tokens.starts.astype(np.int32)
    return unit_rows(top_k(csr_array(entries, shape=(len(tokens), size)), count))


def _idf(frequencies: Frequencies, terms: NDArray[np.integer] | slice) -> NDArray[np.float32]:
    counts, kinds = frequencies.document_counts[terms], frequencies.kinds[terms]
    is_name = kinds >= Kind.NAME
    total = frequencies.document_total + np.where(is_name, UNSEEN_FOR_NAME, UNSEEN_FOR_WORD)
    commonest = np.where(is_name, COMMONEST_NAME, COMMONEST_WORD)
    idf = (np.log(np.maximum(total / (counts + 0.5), commonest)) ** IDF_POWER).astype(np.float32)
    idf[(counts == 1) & ~is_name] *= LONE_TERM
    idf[kinds == Kind.NUMBER] *= NUMBER
    return idf


def emphasise(tokens: Tokens) -> Tokens:
    """Raise the terms that these documents tend to repeat."""
    repetition = (np.bincount(tokens.term_ids, tokens.counts) + 1) / (np.bincount(tokens.term_ids) + 1)
    factors = (repetition**REPETITION_POWER).astype(np.float32)
    return replace(tokens, weights=tokens.weights * factors[tokens.term_ids])


def top_k(matrix: csr_array, count: int) -> csr_array:
    """Each row's `count` largest positive entries, largest first."""
    return top_k_of_product(matrix, eye_array(matrix.shape[1], format="csr"), count)


def first_entries(matrix: csr_array, counts: NDArray[np.integer] | int) -> csr_array:
    """The first entries of each row. Where the largest are first, this is `top_k` at a tenth of the cost."""
    kept = np.minimum(np.diff(matrix.indptr), counts)
    starts = np.append(0, kept.cumsum()).astype(matrix.indices.dtype)
    entries = np.repeat(matrix.indptr[:-1] - starts[:-1], kept) + np.arange(starts[-1])
    return csr_array((matrix.data[entries], matrix.indices[entries], starts), shape=matrix.shape)


def top_k_of_product(left: csr_array, right: csr_array, count: int, above: float = 0.0) -> csr_array:
    """`top_k` of `left @ right`, without ever holding the whole product."""
    if not (left.nnz and right.nnz):
        return csr_array((left.shape[0], right.shape[1]), dtype=np.float32)
    factors = (
        csr_matrix((each.data.astype(np.float32, copy=False), each.indices, each.indptr), each.shape)
        for each in (left, right)
    )
    threads = os.cpu_count() if left.nnz > THREADED_ENTRIES else None
    return csr_array(sp_matmul_topn(*factors, count, float(above), sort=True, n_threads=threads))


def in_parts(function: Callable[[slice], Result], entries: NDArray[np.integer]) -> list[Result]:
    """Call a function on slices of some items, side by side: numpy and scipy let other threads run.

    `entries` says how much work each item is.
    """
    reached = np.cumsum(entries)
    if not len(reached) or reached[-1] <= PARTS * THREADED_ENTRIES:
        return [function(slice(0, len(reached)))]
    ends = sorted(
        {0, *reached.searchsorted(reached[-1] * np.arange(1, PARTS) / PARTS).tolist(), len(reached)}
    )
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(function, (slice(start, end) for start, end in pairwise(ends))))


def unit_rows(matrix: csr_array) -> csr_array:
    rows = entry_rows(matrix)
    lengths = np.sqrt(np.bincount(rows, matrix.data**2, matrix.shape[0])).astype(np.float32)
    return csr_array((matrix.data / lengths[rows], matrix.indices, matrix.indptr), shape=matrix.shape)


def entry_rows(matrix: csr_array) -> NDArray[np.int32]:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def only(matrix: csr_array, is_kept: NDArray[np.bool_]) -> csr_array:
    """The matrix with only these of its entries."""
    kept = np.flatnonzero(is_kept)
    starts = np.searchsorted(kept, matrix.indptr).astype(matrix.indices.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)


def arrays(matrix: csr_array) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.float32]]:
    """A matrix's three arrays in fixed types, so that a numba function that takes them is compiled once."""
    return (
        matrix.indptr.astype(np.uint32),
        np.require(matrix.indices, np.int32, ("C", "W")).view(np.uint32),
        np.require(matrix.data, np.float32, ("C", "W")),
    )


def look_up(matrix: csr_array, rows: NDArray[np.integer], columns: NDArray[np.integer]) -> NDArray:
    """The entry at each row and column, or 0. It is quick only if each row's columns are sorted."""
    return matrix[rows, columns] if len(rows) else matrix.data[:0]
