"""Finding the documents that are copies, or near-copies, of another."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from topictide.discover.labels import Labels, renumber
from topictide.discover.proposals import LONG_SILENCE_DAYS
from topictide.sparse.neighbours import nearest
from topictide.sparse.vectors import arrays, emphasise, entry_rows, only, unit_rows, vectorise
from topictide.text.tokens import Frequencies, Tokens

# Only documents whose few heaviest terms are this alike are compared in full.
KEY_TERMS, KEY_COSINE, CANDIDATES = 10, 0.7, 3
# Near-copies share this much of their terms. Lower takes in rewrites, and notices on one template.
LEAST_OVERLAP = 0.75
# Added to the terms of a pair, so that short texts must agree more closely: one word changes a headline.
SLACK = 3
# Each pass finds the copies of one original in every chain of similar texts.
PASSES = 2


def find_originals(
    tokens: Tokens, frequencies: Frequencies, days: NDArray[np.float64], is_new: NDArray[np.bool_]
) -> Labels:
    """For each row, the row that it copies, or itself. A stored row is preferred, and then the earliest."""
    ranks = renumber(np.arange(len(days)) + is_new * len(days))
    originals = np.where(is_new, _first_of(_fingerprints(tokens), ranks), np.arange(len(days)))
    rows = np.flatnonzero(originals == np.arange(len(days)))
    keys = vectorise(tokens, frequencies, KEY_TERMS)
    linking = unit_rows(only(keys, frequencies.document_counts[keys.indices] > 1))
    for _ in range(PASSES):
        near = nearest(linking[rows], CANDIDATES)
        left, right = rows[entry_rows(near)], rows[near.indices]
        is_likely = (near.data > KEY_COSINE) & (is_new[left] | is_new[right])
        left, right = left[is_likely], right[is_likely]
        agree = _agree(tokens, keys, days, left, right)
        chains = csr_array((np.ones(agree.sum()), (left[agree], right[agree])), shape=(len(days), len(days)))
        heads = _first_of(connected_components(chains, directed=False)[1], ranks)
        rows = np.flatnonzero((heads != np.arange(len(days))) & is_new)
        # A chain drifts, so each link must match its head.
        copies = rows[_agree(tokens, keys, days, rows, heads[rows])]
        originals[copies] = heads[copies]
        rows = np.setdiff1d(np.flatnonzero(heads != np.arange(len(days))), copies)
    while not np.array_equal(originals[originals], originals):
        originals = originals[originals]
    return originals


def vectorise_distinct(
    tokens: Tokens, frequencies: Frequencies, rows: NDArray[np.int64], counts: NDArray[np.int64]
) -> csr_array:
    """Vectors of `rows`, as if the other rows and the stored reprints (`counts` less one) did not exist.

    A text that was copied a thousand times would otherwise make its story's terms look commonplace.
    """
    copies = counts.copy()
    copies[rows] -= 1
    copied = tokens.take(np.flatnonzero(copies))
    repeats = np.repeat(copies[copies > 0], np.diff(copied.starts))
    holders = frequencies.document_counts - np.bincount(copied.term_ids, repeats, len(frequencies.kinds))
    distinct = Frequencies(
        frequencies.document_total - int(copies.sum()),
        np.maximum(holders, 1).astype(np.int32),
        frequencies.kinds,
    )
    return vectorise(emphasise(tokens.take(rows)), distinct)


def _first_of(groups: NDArray[np.integer], ranks: Labels) -> Labels:
    """For each row, the row of lowest rank in its group."""
    by_rank = np.argsort(ranks)
    _, firsts, group_of = np.unique(groups[by_rank], return_index=True, return_inverse=True)
    return by_rank[firsts][group_of][ranks]


def _fingerprints(tokens: Tokens) -> NDArray[np.uint64]:
    """Equal for rows with the same terms, unless they have none."""
    codes = np.random.default_rng(0).integers(2**63, size=tokens.term_ids.max(initial=0) + 1, dtype=np.uint64)
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(codes[tokens.term_ids])])[tokens.starts]
    return np.where(np.diff(tokens.starts) > 0, np.diff(sums), np.arange(len(tokens), dtype=np.uint64))


def _agree(
    tokens: Tokens, keys: csr_array, days: NDArray[np.float64], left: Labels, right: Labels
) -> NDArray[np.bool_]:
    """Whether each pair of rows is of near-copies."""
    # A read-only array would have the kernel compiled again.
    terms, counts = (np.require(each, None, "W") for each in (tokens.term_ids, tokens.counts))
    held = np.zeros((2, keys.shape[1]), np.uint8)
    agree = ~(np.abs(days[left] - days[right]) > LONG_SILENCE_DAYS)
    _compare(tokens.starts, terms, counts, *arrays(keys)[:2], left, right, held, agree)
    return agree


@njit(cache=True, nogil=True)
def _compare(
    starts: NDArray,
    terms: NDArray,
    counts: NDArray,
    key_starts: NDArray,
    keys: NDArray,
    left: NDArray,
    right: NDArray,
    held: NDArray,
    agree: NDArray,
) -> None:
    for pair in range(len(left)):
        rows, both, total = (left[pair], right[pair]), 0, 0
        for side, row in enumerate(rows):
            for entry in range(starts[row], starts[row + 1]):
                held[side, terms[entry]] = counts[entry]
                both += held[1 - side, terms[entry]] > 0
                total += 1
        agree[pair] &= both >= LEAST_OVERLAP * (total - both + SLACK)
        # One template about another place or company differs in few terms, but repeats one of them.
        for side, row in enumerate(rows):
            for key in keys[key_starts[row] : key_starts[row + 1]]:
                agree[pair] &= held[side, key] < 2 or held[1 - side, key] > 0
        for side, row in enumerate(rows):
            for entry in range(starts[row], starts[row + 1]):
                held[side, terms[entry]] = 0
