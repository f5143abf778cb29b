"""Documents as unit vectors, weighted in the two ways that trackers use."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.sparse.vectors import unit_rows
from topictide.text.tokens import Frequencies, Tokens

# A story is held together by words that are common within it. Nearer 1 parts events better, and breaks up
# long stories.
RARITY_POWER = 0.5


def tfidf_vectors(tokens: Tokens, frequencies: Frequencies) -> csr_array:
    """Log count times rarity, wherever a term stands. Entries are in the order of the tokens."""
    weights = 1 + np.log(tokens.counts, dtype=np.float32)
    return unit_vectors(tokens.starts, tokens.term_ids, weights, _rarities(frequencies))


def story_vectors(tokens: Tokens, frequencies: Frequencies) -> csr_array:
    """The product's weights, by count, place and name, times a softened rarity."""
    return unit_vectors(tokens.starts, tokens.term_ids, tokens.weights, story_rarities(frequencies))


def story_rarities(frequencies: Frequencies) -> NDArray[np.float32]:
    return _rarities(frequencies) ** np.float32(RARITY_POWER)


def unit_vectors(
    starts: NDArray[np.int64],
    term_ids: NDArray[np.int32],
    weights: NDArray[np.float32],
    rarities: NDArray[np.float32],
) -> csr_array:
    # scipy sorts its indices in place, so it must not share the caller's.
    entries = (weights * rarities[term_ids], term_ids.copy(), starts.astype(np.int32))
    return unit_rows(csr_array(entries, shape=(len(starts) - 1, len(rarities))))


def _rarities(frequencies: Frequencies) -> NDArray[np.float32]:
    return np.log((frequencies.document_total + 1) / (frequencies.document_counts + 0.5), dtype=np.float32)
