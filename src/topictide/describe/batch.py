"""Describing many topics at once: the array work for all of them together, before the text work for each."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.describe.centroids import centroids
from topictide.describe.dossier import Dossier, Sample, TermRows
from topictide.describe.threads import find_threads

# For some term ids: the ids again, and each one's term, word and kind, as four lists.
Vocabulary = Callable[[NDArray[np.integer]], list[list]]


def prepare(sample: Sample, vectors: csr_array, vocabulary: Vocabulary) -> tuple[Dossier, csr_array]:
    """The sample's dossier, and each topic's centroid. `vectors` has a row for each of its documents."""
    topics = np.repeat(np.arange(len(sample.sizes)), np.diff(sample.starts))
    originals = np.where(np.array(sample.copies) > 0, topics, -1)
    centres = centroids(vectors, originals, len(sample.sizes))
    centralities = (vectors * centres[topics]).sum(axis=1).round(5)
    threads = find_threads(vectors, originals)
    thread_centres = centroids(vectors, threads, threads.max() + 1)
    words = vocabulary(np.union1d(centres.indices, thread_centres.indices))
    return Dossier(sample, centralities, threads, _rows(centres), _rows(thread_centres), words), centres


def _rows(centres: csr_array) -> TermRows:
    return TermRows(centres.indptr, centres.indices, centres.data)
