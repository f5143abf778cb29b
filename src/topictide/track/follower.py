"""Stored watches and documents, as the default tracker takes them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.sparse.vectors import entry_rows
from topictide.store.database import Store
from topictide.text.store import find_terms, read_frequencies, read_tokens
from topictide.track.default import THRESHOLD, judge, learn
from topictide.track.matches import Found, Listing
from topictide.track.pool import Pool
from topictide.track.store import Watch, read_examples, sample_topics, write_learned
from topictide.track.stories import Examples, Stories
from topictide.track.vectors import story_rarities, unit_vectors

# Documents judged together. More lets a story be seen whole, and takes time and memory.
LARGEST_POOL = 12_000


class Follower:
    """Judges documents for some watches. `stories` has their examples, in the same order."""

    def __init__(self, store: Store, watches: Sequence[Watch]) -> None:
        self.store, self.watches = store, watches
        examples, frequencies = read_examples(store, watches), read_frequencies(store)
        term_ids, unknown = _term_ids(store, examples, len(frequencies.document_counts))
        # A word that no document has yet is still part of what a sample is about.
        counts = np.pad(frequencies.document_counts, (0, unknown))
        self._rarities = story_rarities(replace(frequencies, document_counts=counts))
        self.stories = self._stories(examples, term_ids)

    def vectors(self, document_ids: NDArray[np.int64]) -> csr_array:
        tokens = read_tokens(self.store, document_ids)
        return unit_vectors(tokens.starts, tokens.term_ids, tokens.weights, self._rarities)

    def match(
        self, listing: Listing, only: int | None = None, *, is_learning: bool = True
    ) -> dict[Watch, Found]:
        """The matches of every watch, or of the one at a position. Reprints share their text's score."""
        first, end = (0, len(self.watches)) if only is None else (only, only + 1)
        texts, text_rows = listing.texts()
        stories, pool = self.stories.part(first, end), Pool(self.vectors(texts.document_ids), texts.topic_ids)
        scores = judge(stories, pool)
        if is_learning:
            learned = learn(stories, pool, scores)
            self._remember(Examples(learned.vectors, learned.owners + first, len(self.watches)))
        return {
            watch: (listing.document_ids[row >= THRESHOLD], row[row >= THRESHOLD])
            for watch, row in zip(self.watches[first:end], scores.T[:, text_rows], strict=True)
        }

    def _remember(self, learned: Examples) -> None:
        self.stories = replace(self.stories, learned=self.stories.learned.updated(learned))
        vectors, watch_ids = learned.vectors, np.array([watch.watch_id for watch in self.watches])
        terms = {
            "watch_id": watch_ids[learned.owners[entry_rows(vectors)]],
            "term_id": vectors.indices,
            "weight": vectors.data / self._rarities[vectors.indices],
        }
        write_learned(self.store, pa.table(terms))

    def _stories(self, examples: pa.Table, term_ids: NDArray[np.int32]) -> Stories:
        starts = np.concatenate([[0], pc.list_value_length(examples["terms"]).to_numpy().cumsum()])
        weights = pc.list_flatten(examples["weights"]).to_numpy()
        vectors = unit_vectors(starts, term_ids, weights, self._rarities)
        owners, roles = examples["position"].to_numpy(), examples["role"].to_numpy()
        chosen = (np.flatnonzero(roles == role) for role in ("samples", "wrong", "learned"))
        samples, wrong, learned = (
            Examples(vectors[rows], owners[rows], len(self.watches)) for rows in chosen
        )
        return Stories(samples, wrong, learned, sample_topics(self.store, self.watches))


def _term_ids(store: Store, examples: pa.Table, vocabulary_size: int) -> tuple[NDArray[np.int32], int]:
    """An id for each term of the examples, and how many ids were made up past the vocabulary's end."""
    encoded = pc.list_flatten(examples["terms"]).combine_chunks().dictionary_encode()
    terms = encoded.dictionary.to_pylist()
    known = find_terms(store, terms)
    ids = np.array([known.get(term, -1) for term in terms], np.int32)
    unknown = len(terms) - len(known)
    ids[ids < 0] = vocabulary_size + np.arange(unknown)
    return ids[encoded.indices.to_numpy()], unknown
