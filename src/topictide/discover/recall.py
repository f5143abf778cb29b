"""Which stored documents a run looks at, so that its cost does not grow with the history."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.sparse.neighbours import nearest_among
from topictide.sparse.vectors import heaviest

# New documents placed at once. More takes more memory; fewer shows the method less of each topic.
BATCH = 40_000
# Stored documents nearest in time that are looked at in full: so many for each new one, within bounds.
RECENT_EACH, LEAST_RECENT, MOST_RECENT = 10, 4_000, 12_000
# Other documents that may be recalled by their key terms, with their topics' seeds.
LEAST_RECALLED = 8_000
# Documents that stand for a topic. More describe a long story better, and leave room for fewer topics.
SEEDS = 32
# Terms by which a stored document can be recalled. More find fainter matches, and lengthen the search.
KEY_TERMS = 12
# Each new document recalls this many, if the key terms that they share weigh this much in it.
MATCHES, LEAST_MATCH = 3, 0.35


def recent_limit(new: int) -> int:
    return min(max(RECENT_EACH * new, LEAST_RECENT), MOST_RECENT)


def recalled_limit(new: int) -> int:
    return max(LEAST_RECALLED, new // 2)


def key_terms(vectors: csr_array) -> csr_array:
    return heaviest(vectors, KEY_TERMS)


def match(
    keys: csr_array, document_ids: NDArray[np.int64], term_ids: NDArray[np.int32]
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The stored documents, given term by term, that best match these keys, and how well."""
    found, rows = np.unique(document_ids, return_inverse=True)
    stored = csr_array((np.ones(len(rows), np.float32), (rows, term_ids)), shape=(len(found), keys.shape[1]))
    near = nearest_among(keys, stored, MATCHES)
    is_match = near.data >= LEAST_MATCH
    return found[near.indices[is_match]], near.data[is_match]
