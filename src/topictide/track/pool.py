"""Documents that are judged together, and a random walk among them."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from topictide.sparse.neighbours import nearest
from topictide.sparse.vectors import entry_rows, heaviest, unit_rows

Table = NDArray[np.float32]  # A row for each document, a column for each story.

# Above this cosine, two documents are one text.
COPY = 0.9
# More neighbours or steps join the parts of a long story better, and cost time.
NEIGHBOURS, STEPS = 12, 6
# Documents are linked by their heaviest terms: this many in all, shared out. More links better, and slowly.
LINKING_TERMS, FEWEST_TERMS = 300_000, 30
# A link weighs its cosine, relative to the two documents' best, to this power. Higher keeps events apart.
SHARPNESS = 3
# Added to a document's best cosine, so that one with only chance neighbours is linked weakly.
CHANCE = 0.1
# The share that jumps within its discovered topic at each step. More trusts discovery more.
JUMPING = 0.25
# The share of a walk that starts from the samples themselves or, if the pool lacks them, from their topics.
FROM_SAMPLES = 0.2
# A document's link to itself. More keeps a walk from leaving a story of one.
SELF = 0.5


class Pool:
    """Unit vectors in time order, each with its discovered topic."""

    def __init__(self, vectors: csr_array, topic_ids: NDArray[np.integer]) -> None:
        self.size: int = vectors.shape[0]
        self.vectors, self.topic_ids = vectors, topic_ids
        self.by_term: csr_array = vectors.T.tocsr()
        self.term_sums: NDArray[np.float32] = self.by_term.sum(axis=1)
        self._topics = np.unique(topic_ids, return_inverse=True)[1]
        self.topic_count = int(self._topics.max()) + 1
        self._members = csr_array((np.ones(self.size, np.float32), (self._topics, np.arange(self.size))))
        links, self._best = _link(vectors)
        self._degrees = links.sum(axis=1)[:, None]
        self._step = csr_array(links * ((1 - JUMPING) / self._degrees))
        self._jump = csr_array(self._members * self._degrees.T * (JUMPING / (self._members @ self._degrees)))

    def with_topic_mates(self, is_chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """In each column, the documents that share a topic with a chosen one."""
        return (self._members @ is_chosen > 0)[self._topics]

    def reach(self, cosines: Table, is_start: NDArray[np.bool_]) -> Table:
        """How often a walk from near the samples is at each document, where 1 is usual for its story.

        The walk fills whatever group holds the samples, whether that is five documents or five thousand,
        and this is why no threshold has to be set.
        """
        starts = _shares((cosines / np.sqrt(self._best)[:, None]) ** SHARPNESS)
        starts += FROM_SAMPLES * _shares(is_start.astype(np.float32))
        visits = starts / self._degrees
        for _ in range(STEPS):
            visits = self._step @ visits + (self._jump @ visits)[self._topics]
        usual = (_shares(visits * self._degrees) * visits).sum(axis=0)
        return visits / np.maximum(usual, np.finfo(np.float32).tiny)


def _link(vectors: csr_array) -> tuple[csr_array, NDArray[np.float32]]:
    """The symmetric links, and each document's best cosine. A document is also linked to itself."""
    links = nearest(
        unit_rows(heaviest(vectors, max(LINKING_TERMS // vectors.shape[0], FEWEST_TERMS))), NEIGHBOURS
    )
    rows = entry_rows(links)
    best = np.zeros(vectors.shape[0], np.float32)
    np.maximum.at(best, rows, np.where(links.data < COPY, links.data, 0))
    best += CHANCE
    links.data = np.minimum(links.data / np.sqrt(best[rows] * best[links.indices]), 1) ** SHARPNESS
    return links + links.T + SELF * eye_array(len(best), dtype=np.float32), best


def _shares(values: NDArray) -> Table:
    return values / np.maximum(values.sum(axis=0), np.finfo(np.float32).tiny)
