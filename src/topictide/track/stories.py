"""Stories, as the default tracker knows them: by their examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from topictide.sparse.vectors import entry_rows
from topictide.track.pool import Pool, Table


@dataclass(frozen=True)
class Examples:
    """Unit vectors, each an example of one of some stories."""

    vectors: csr_array
    owners: NDArray[np.intp]  # The story of each row, in rising order.
    story_count: int

    @classmethod
    def of(cls, stories: Sequence[csr_array]) -> "Examples":
        owners = np.repeat(np.arange(len(stories)), [rows.shape[0] for rows in stories])
        return cls(vstack(stories, "csr"), owners, len(stories))

    def part(self, first: int, end: int) -> "Examples":
        """The examples of a range of stories."""
        rows = slice(*np.searchsorted(self.owners, [first, end]))
        return Examples(self.vectors[rows], self.owners[rows] - first, min(end, self.story_count) - first)

    def only(self, is_kept: NDArray[np.bool_]) -> "Examples":
        """The same stories, of which only some keep their examples."""
        rows = np.flatnonzero(is_kept[self.owners])
        return Examples(self.vectors[rows], self.owners[rows], self.story_count)

    def updated(self, newer: "Examples") -> "Examples":
        """Each story's newer examples, or these where it has none."""
        older = self.only(~newer.exist())
        owners = np.concatenate([older.owners, newer.owners])
        order = np.argsort(owners, kind="stable")
        return Examples(vstack([older.vectors, newer.vectors], "csr")[order], owners[order], self.story_count)

    def exist(self) -> NDArray[np.bool_]:
        return np.bincount(self.owners, minlength=self.story_count) > 0

    def sums(self) -> csr_array:
        """A row for each story."""
        entries = (self.vectors.data, (self.owners[entry_rows(self.vectors)], self.vectors.indices))
        return csr_array(entries, shape=(self.story_count, self.vectors.shape[1]))

    def compare(self, pool: Pool) -> tuple[Table, NDArray[np.bool_]]:
        """Each document's cosine with each story's nearest example, and whether it is nearest to one."""
        best = np.zeros((self.story_count, pool.size), np.float32)
        is_nearest = np.zeros(best.shape, bool)
        # Every story's first example, then every second one: few products, and bounded memory.
        turns = np.arange(len(self.owners)) - np.searchsorted(self.owners, self.owners)
        for turn in np.unique(turns):
            owners, cosines = (
                self.owners[turns == turn],
                (self.vectors[turns == turn] @ pool.by_term).toarray(),
            )
            best[owners] = np.maximum(best[owners], cosines)
            is_nearest[owners, cosines.argmax(axis=1)] = True
        return np.ascontiguousarray(best.T), is_nearest.T


@dataclass(frozen=True)
class Stories:
    samples: Examples
    wrong: Examples  # What a user said is not the story.
    learned: Examples  # The story as it was last seen: one row at most.
    topic_ids: Sequence[Sequence[int]]  # For each story, the topics that its samples are known to be in.

    @classmethod
    def of(cls, samples: Sequence[csr_array]) -> "Stories":
        """Stories known only by their samples."""
        examples = Examples.of(samples)
        none = examples.only(np.zeros(len(samples), bool))
        return cls(examples, none, none, [()] * len(samples))

    def __len__(self) -> int:
        return self.samples.story_count

    def part(self, first: int, end: int) -> "Stories":
        samples, wrong, learned = (each.part(first, end) for each in (self.samples, self.wrong, self.learned))
        return Stories(samples, wrong, learned, self.topic_ids[first:end])
