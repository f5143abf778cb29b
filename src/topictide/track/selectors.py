"""Ways to score the terms of a story's samples, so that the best can form its query.

CHI, MI and IG set the samples against the rest of the collection.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from topictide.text.tokens import Frequencies, Place, Tokens
from topictide.track.vectors import tfidf_vectors

# A score for each of the samples' distinct terms, in the order of their ids.
Selector = Callable[[Tokens, Frequencies], NDArray[np.float64]]

# The paper's values for a capital initial, and for first appearing in the first third.
CAPITAL_FACTOR = 1.5
LOCATION_FACTOR = 1.5


def tfidf(samples: Tokens, frequencies: Frequencies) -> NDArray[np.float64]:
    """The mean TF-IDF weight in the samples."""
    return _mean_by_term(samples, tfidf_vectors(samples, frequencies).data)


def caploc(samples: Tokens, frequencies: Frequencies) -> NDArray[np.float64]:
    """TF-IDF, raised for capitals and for an early place. Names stand in where a script has no capitals."""
    capital = np.where(samples.places & Place.NAMED, CAPITAL_FACTOR, 1)
    location = np.where(samples.places & Place.FIRST_THIRD, LOCATION_FACTOR, 1)
    return _mean_by_term(samples, tfidf_vectors(samples, frequencies).data * capital * location)


def chi_square(samples: Tokens, frequencies: Frequencies) -> NDArray[np.float64]:
    observed, expected = _contingency(samples, frequencies)
    return ((observed - expected) ** 2 / np.maximum(expected, np.finfo(float).tiny)).sum(axis=(0, 1))


def mutual_information(samples: Tokens, frequencies: Frequencies) -> NDArray[np.float64]:
    observed, expected = _contingency(samples, frequencies)
    return np.log(observed[0, 0] / expected[0, 0])


def information_gain(samples: Tokens, frequencies: Frequencies) -> NDArray[np.float64]:
    observed, expected = _contingency(samples, frequencies)
    return rel_entr(observed, expected).sum(axis=(0, 1)) / observed.sum(axis=(0, 1))


SELECTORS: dict[str, Selector] = {
    "tfidf": tfidf,
    "caploc": caploc,
    "chi": chi_square,
    "mi": mutual_information,
    "ig": information_gain,
}


def _mean_by_term(samples: Tokens, weights: NDArray[np.floating]) -> NDArray[np.float64]:
    _, terms = np.unique(samples.term_ids, return_inverse=True)
    return np.bincount(terms, weights) / np.float64(max(len(samples), 1))


def _contingency(
    samples: Tokens, frequencies: Frequencies
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Documents by (holds the term or not, is a sample or not, term): as counted, and if independent."""
    term_ids, in_samples = np.unique(samples.term_ids, return_counts=True)
    in_others = np.maximum(frequencies.document_counts[term_ids] - in_samples, 0)
    others = np.maximum(frequencies.document_total - len(samples), in_others)
    observed = np.array([[in_samples, in_others], [len(samples) - in_samples, others - in_others]], float)
    expected = observed.sum(axis=0, keepdims=True) * observed.sum(axis=1, keepdims=True)
    return observed, expected / observed.sum(axis=(0, 1))
