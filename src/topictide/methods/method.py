"""What every clustering method is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.documents import Document
from topictide.sparse.vectors import emphasise, vectorise
from topictide.text.recipe import Recipe
from topictide.text.tokens import Frequencies, Tokens

SECONDS_A_DAY = 86_400
# Names and boilerplate are learned from about this many documents. More is slower and finds rarer names.
SAMPLE = 5_000


Weighting = Callable[[Tokens, Frequencies], csr_array]


def product_vectors(tokens: Tokens, frequencies: Frequencies) -> csr_array:
    """The unit vectors that discovery uses."""
    return vectorise(emphasise(tokens), frequencies)


@dataclass(frozen=True)
class Corpus:
    """Tokenised documents, in any order."""

    tokens: Tokens
    frequencies: Frequencies
    days: NDArray[np.float64]  # Since 1970; NaN where a document has no time.
    weighting: Weighting = product_vectors

    @classmethod
    def of(cls, documents: Sequence[Document], recipe: Recipe | None = None) -> "Corpus":
        """Tokenise and weigh documents as a run does."""
        sample = documents[:: max(1, len(documents) // SAMPLE)]
        found = (recipe or Recipe()).learn(sample).tokenise(documents)
        seconds = [d.published_at.timestamp() if d.published_at else np.nan for d in documents]
        return cls(found.tokens, found.frequencies(), np.array(seconds, np.float64) / SECONDS_A_DAY)

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def vectors(self) -> csr_array:
        """Unit vectors. A document with no tokens has an empty row."""
        vectors = self.weighting(self.tokens, self.frequencies)
        vectors.sort_indices()
        return vectors

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """The rows by time, undated ones last. Ties keep their given order."""
        return np.argsort(self.days, kind="stable")

    def take(self, rows: NDArray[np.integer]) -> "Corpus":
        return replace(self, tokens=self.tokens.take(rows), days=self.days[rows])


@dataclass(frozen=True)
class Clustering:
    """`topics` has a number for each document: 0 for the largest topic, 1 for the next, and so on."""

    topics: NDArray[np.int64]
    # Of a fuzzy method: a row for each document, which sums to 1 or, if it has no terms, is all 0.
    # Column t is topic t. Topics past the last column hold one document that could not be compared.
    memberships: NDArray[np.float32] | None = None
    iterations: int = 1


class Method(Protocol):
    """Gives every document a topic. The same corpus always gives the same result."""

    def cluster(self, corpus: Corpus) -> Clustering: ...


def by_size(labels: NDArray[np.integer]) -> NDArray[np.int64]:
    """Renumber labels from 0, the commonest first. Of equals, the lowest comes first."""
    _, places, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[places].astype(np.int64)
