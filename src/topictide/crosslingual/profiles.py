"""Sides' profiles: the centroid of each one's documents, carried into keys that all languages share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from xxhash import xxh32_intdigest

from topictide.crosslingual.glosses import Gloss, gloss
from topictide.crosslingual.sounds import MARK
from topictide.sparse.vectors import top_k_of_product, vectorise
from topictide.text.tokens import Frequencies, Tokens

# The terms of a side that are glossed, and the keys that are kept. More cost time, and add little.
TERMS, KEYS = 50, 100
# Few Tibetan terms have a gloss, so those are looked for among many more.
TIBETAN_TERMS = 1_000
# A stored key is a hash, whose lowest bits say what it is. They are no part of its identity.
IS_NAME, IS_SOUND, FLAGS = 1, 2, 3

# A term, the way it is written, and its kind.
Spelling = tuple[str, str, int]


@dataclass(frozen=True)
class Profiles:
    """Sparse rows: side i has the keys and weights `starts[i]:starts[i + 1]`, largest weight first."""

    starts: NDArray[np.integer]
    keys: NDArray[np.uint32]
    weights: NDArray[np.float32]


@dataclass(frozen=True)
class Equivalent:
    """A phrase of the user's glossary: the ids of its terms, and the keys that it stands for."""

    term_ids: Sequence[int]
    gloss: Gloss


def make_profiles(
    language: str,
    tokens: Tokens,
    sides: NDArray[np.integer],
    frequencies: Frequencies,
    spell: Callable[[NDArray[np.integer]], Iterable[Spelling]],
    glossary: Sequence[Equivalent] = (),
) -> Profiles:
    """Profile sides of one language. `sides` numbers each document's, and `spell` looks up term ids."""
    kept = TIBETAN_TERMS if language == "bo" else TERMS
    members = _compact(csr_array((np.ones(len(sides)), (sides, np.arange(len(sides))))))
    centroids = top_k_of_product(members, vectorise(tokens, frequencies, kept), kept)
    term_ids = np.unique(centroids.indices)
    weights = centroids[:, term_ids]
    glosses = [gloss(*spelling, language) for spelling in spell(term_ids)]
    if glossary:
        weights = hstack([weights, _phrase_weights(centroids, glossary)], format="csr")
        glosses += [phrase.gloss for phrase in glossary]
    translation, keys = _translation(glosses)
    # Squares are summed, so that several terms with one gloss do not outweigh a name.
    profiles = top_k_of_product(_compact(weights.power(2)), translation.power(2), KEYS)
    return Profiles(profiles.indptr, keys[profiles.indices], np.sqrt(profiles.data))


def _translation(glosses: Sequence[Gloss]) -> tuple[csr_array, NDArray[np.uint32]]:
    """A matrix from the glosses to keys, and the key of each of its columns."""
    keys = [
        xxh32_intdigest(key.encode()) & ~FLAGS | IS_NAME * each.is_name | IS_SOUND * key.startswith(MARK)
        for each in glosses
        for key in each.weights
    ]
    distinct, columns = np.unique(np.array(keys, np.uint32), return_inverse=True)
    values = [weight for each in glosses for weight in each.weights.values()]
    starts = np.cumsum([0, *(len(each.weights) for each in glosses)])
    return _compact(csr_array((values, columns, starts), (len(glosses), len(distinct)))), distinct


def _compact(matrix: csr_array) -> csr_array:
    """In the types that `top_k_of_product` takes."""
    arrays = matrix.data.astype(np.float32), matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return csr_array(arrays, matrix.shape)


def _phrase_weights(centroids: csr_array, glossary: Sequence[Equivalent]) -> csr_array:
    """The mean weight of each phrase's terms, in the sides that have them all."""
    sizes = np.array([len(phrase.term_ids) for phrase in glossary])
    term_ids = [term_id for phrase in glossary for term_id in phrase.term_ids]
    shares = csr_array(
        (np.repeat(1 / sizes, sizes), (term_ids, np.repeat(np.arange(len(sizes)), sizes))),
        (centroids.shape[1], len(sizes)),
    )
    return (centroids @ shares) * ((centroids > 0) @ shares > 0.999)
