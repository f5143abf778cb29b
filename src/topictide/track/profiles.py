"""Profiles: the terms that set a group of documents apart from its pool."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.sparse.vectors import entry_rows, heaviest
from topictide.track.pool import Pool, Table

# More terms follow a story's side-lines, and its neighbours' too.
PROFILE_TERMS = 50
# Empty documents counted into the background, so that a pool which is all one story has one.
BACKGROUND = 10
# A term below this share of a group's heaviest is dropped early, which saves most of the time.
SLIGHT = 0.02
# The least length of a profile once a document is left out. Below it, little but that document was there.
SHORTEST = 0.5


def group_sums(parts: Table, pool: Pool) -> tuple[csr_array, NDArray[np.float32]]:
    """For each story, the sum of the documents by their parts in it, and that sum's length."""
    terms = np.flatnonzero(np.diff(pool.by_term.indptr))
    sums = pool.by_term[terms] @ parts
    lengths = np.sqrt(np.einsum("ij,ij->j", sums, sums))
    rows, columns = np.nonzero(sums > SLIGHT * sums.max(axis=0, initial=0))
    shape = (parts.shape[1], pool.by_term.shape[0])
    return csr_array((sums[rows, columns], (columns, terms[rows])), shape=shape), lengths


def distinctive(sums: csr_array, sizes: NDArray[np.float32], pool: Pool) -> csr_array:
    """The heaviest of what each sum holds beyond as many average documents."""
    usual = pool.term_sums[sums.indices] * (sizes / (pool.size + BACKGROUND))[entry_rows(sums)]
    excess = csr_array((np.maximum(sums.data - usual, 0), sums.indices, sums.indptr), sums.shape, copy=True)
    excess.eliminate_zeros()
    return heaviest(excess, PROFILE_TERMS)


def leaving_out(profiles: csr_array, parts: Table, pool: Pool) -> Table:
    """Each document's cosine with each profile less its own part, so that it cannot vouch for itself."""
    terms = np.unique(profiles.indices)
    weights, holders = profiles[:, terms].T.toarray(order="C"), pool.by_term[terms].T
    products = holders @ weights
    own = (holders.power(2) @ np.sign(weights)) * parts
    squares = (weights**2).sum(axis=0) - parts * (2 * products - own)
    return np.maximum(products - own, 0) / np.sqrt(np.maximum(squares, SHORTEST**2))
