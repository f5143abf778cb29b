"""Clustering documents into kinds: spherical K-means on their ordinary words, from a spectral start.

Names are left out, so that the same problem in two places is one kind. K-means on sparse vectors sticks near
its random start; so it first runs on a truncated SVD (latent semantic analysis) of the column-normalised
matrix, in which words that keep the same company are close.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.sparse.vectors import unit_rows
from topictide.text.tokens import Place, Tokens

# A word of the text counts this much beside one of the title, which says what the matter is.
TEXT_WEIGHT = 0.4
# Rounds of the power method for the SVD, and at most of K-means. More change few documents.
SVD_ROUNDS, MOST_ROUNDS = 4, 20
# Starts of K-means, of which the tightest is kept. More give steadier themes, at linear cost.
STARTS = 4


def theme_vectors(tokens: Tokens, columns: NDArray[np.int32], idf: NDArray[np.floating]) -> csr_array:
    """Unit TF-IDF vectors. `columns` has each term's column or -1, and `idf` is by column."""
    kept = np.flatnonzero(columns[tokens.term_ids] >= 0)
    indices = columns[tokens.term_ids[kept]]
    weights = tokens.weights[kept] * np.where(tokens.places[kept] & Place.TITLE.value, 1, TEXT_WEIGHT)
    entries = ((weights * idf[indices]).astype(np.float32), indices, kept.searchsorted(tokens.starts))
    return unit_rows(csr_array(entries, shape=(len(tokens), len(idf))))


def fit_centres(vectors: csr_array, weights: NDArray[np.float32], count: int) -> NDArray[np.float32]:
    """A unit centre for each of `count` kinds, or zeros for one left empty. Rows count by their weights."""
    random = np.random.default_rng(0)
    latent = _latent_rows(vectors, weights, count, random)
    starts = [
        _k_means(latent, weights, random.integers(count, size=len(latent)), count) for _ in range(STARTS)
    ]
    best = max(starts, key=lambda centres: weights @ (latent @ centres.T).max(axis=1))
    return _k_means(vectors, weights, (latent @ best.T).argmax(axis=1), count)


def score_words(
    vectors: csr_array, weights: NDArray[np.float32], centres: NDArray[np.float32]
) -> NDArray[np.float32]:
    """How well each word names each kind: it is strong in that kind's rows and weak in the others'."""
    labels = (vectors @ centres.T).argmax(axis=1)
    strengths = _normalise(_sum_clusters(vectors, weights, labels, len(centres))) ** 2
    return strengths / np.sqrt(np.maximum(strengths.sum(axis=0), 1e-9))


def _sum_clusters(
    vectors: csr_array | NDArray[np.float32],
    weights: NDArray[np.float32],
    labels: NDArray[np.integer],
    count: int,
) -> NDArray[np.float32]:
    members = np.zeros((len(labels), count), np.float32)
    members[np.arange(len(labels)), labels] = weights
    return (vectors.T @ members).T


def _latent_rows(
    vectors: csr_array, weights: NDArray[np.float32], size: int, random: np.random.Generator
) -> NDArray[np.float32]:
    """Each row in the `size` strongest directions, found by the randomised power method."""
    totals = weights @ vectors
    scaled = csr_array(vectors * (1 / np.sqrt(totals + totals.mean())))
    basis = random.standard_normal((vectors.shape[1], size + 10), np.float32)
    for _ in range(SVD_ROUNDS):
        basis = np.linalg.qr(scaled.T @ (scaled @ basis * weights[:, None]))[0]
    rows = scaled @ basis
    directions = np.linalg.eigh(rows.T @ (rows * weights[:, None]))[1][:, -size:]
    return _normalise(rows @ directions)


def _k_means(
    vectors: csr_array | NDArray[np.float32],
    weights: NDArray[np.float32],
    labels: NDArray[np.integer],
    count: int,
) -> NDArray[np.float32]:
    for _ in range(MOST_ROUNDS):
        centres = _normalise(_sum_clusters(vectors, weights, labels, count))
        before, labels = labels, (vectors @ centres.T).argmax(axis=1)
        if np.array_equal(before, labels):
            break
    return centres


def _normalise(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
