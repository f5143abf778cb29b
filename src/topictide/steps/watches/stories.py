"""Stored watches and documents, as the default tracker takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.store.database import Store
from topictide.store.matches import Found, Listing
from topictide.store.tokens import find_terms, read_frequencies, read_tokens
from topictide.store.watches import Watch, read_examples, write_learned
from topictide.track.default import THRESHOLD, judge
from topictide.track.evidence import Story
from topictide.track.pool import Pool
from topictide.track.vectors import story_rarities, unit_vectors

# Stories judged at once. More is a little quicker, and each takes a megabyte.
GROUP = 128
# Documents judged together. More lets a story be seen whole, and takes time and memory.
LARGEST_POOL = 12_000


class Follower:
    """Judges documents for some watches, each of which has its story."""

    def __init__(self, store: Store, watches: Sequence[Watch]) -> None:
        self.store = store
        examples = read_examples(store, watches)
        frequencies = read_frequencies(store)
        term_ids, unknown = _term_ids(store, examples, len(frequencies.document_counts))
        # A word that no document has yet is still part of what a sample is about.
        counts = np.pad(frequencies.document_counts, (0, unknown))
        self._rarities = story_rarities(replace(frequencies, document_counts=counts))
        self.stories = self._read_stories(watches, examples, term_ids)
        self._learned: dict[Watch, csr_array] = {}

    def vectors(self, document_ids: NDArray[np.int64]) -> csr_array:
        tokens = read_tokens(self.store, document_ids)
        return unit_vectors(tokens.starts, tokens.term_ids, tokens.weights, self._rarities)

    def judge(self, watches: Sequence[Watch], listing: Listing, *, learn: bool = True) -> dict[Watch, Found]:
        """Each watch's matches. A text is judged once, and its reprints share the score."""
        rows = np.sort(np.unique(listing.original_ids, return_index=True)[1])
        texts = listing.take(rows)
        order = np.argsort(texts.original_ids)
        text_rows = order[np.searchsorted(texts.original_ids[order], listing.original_ids)]
        pool = Pool(self.vectors(texts.document_ids), texts.topic_ids)
        found = {}
        for first in range(0, len(watches), GROUP):
            group = watches[first : first + GROUP]
            verdict = judge([self.stories[watch] for watch in group], pool)
            for column, (watch, scores) in enumerate(zip(group, verdict.scores[text_rows].T, strict=True)):
                found[watch] = listing.document_ids[scores >= THRESHOLD], scores[scores >= THRESHOLD]
                if learn and (learned := verdict.learned[[column]]).nnz:
                    self._learned[watch] = learned
                    self.stories[watch] = replace(self.stories[watch], learned=learned)
        return found

    def save(self) -> None:
        """Store what the watches have learned."""
        if profiles := list(self._learned.values()):
            learned = {
                "watch_id": np.repeat([watch.watch_id for watch in self._learned], [p.nnz for p in profiles]),
                "term_id": np.concatenate([profile.indices for profile in profiles]),
                "weight": np.concatenate([p.data / self._rarities[p.indices] for p in profiles]),
            }
            write_learned(self.store, pa.table(learned))

    def _read_stories(
        self, watches: Sequence[Watch], examples: pa.Table, term_ids: NDArray[np.int32]
    ) -> dict[Watch, Story]:
        starts = np.concatenate([[0], pc.list_value_length(examples["terms"]).to_numpy().cumsum()])
        weights = pc.list_flatten(examples["weights"]).to_numpy()
        vectors = unit_vectors(starts, term_ids, weights, self._rarities)
        owners, roles = examples["watch_id"].to_numpy(), examples["role"].to_numpy()

        def rows(watch: Watch, role: str) -> csr_array:
            return vectors[np.flatnonzero((owners == watch.watch_id) & (roles == role))]

        return {w: Story(rows(w, "samples"), rows(w, "wrong"), rows(w, "learned")) for w in watches}


def _term_ids(store: Store, examples: pa.Table, vocabulary_size: int) -> tuple[NDArray[np.int32], int]:
    """An id for each term of the examples, and how many ids were made up past the vocabulary's end."""
    encoded = pc.list_flatten(examples["terms"]).combine_chunks().dictionary_encode()
    terms = encoded.dictionary.to_pylist()
    known: Mapping[str, int] = find_terms(store, terms)
    ids = np.array([known.get(term, -1) for term in terms], np.int32)
    unknown = len(terms) - len(known)
    ids[ids < 0] = vocabulary_size + np.arange(unknown)
    return ids[encoded.indices.to_numpy()], unknown
