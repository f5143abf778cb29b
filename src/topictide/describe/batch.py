"""Describing many topics at once: the array work for all of them together, before the text work for each."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.describe.centroids import centroids
from topictide.describe.dossier import Dossier, Sample, TermRows
from topictide.describe.threads import find_threads
from topictide.text.tibetan import TSHEG

# Terms looked for in the text. Each costs time, and most topics are too small to repay many.
TERMS_FOR_ONE, TERMS_PER_TEXT, MOST_TERMS, TERMS_FOR_THREAD = 10, 2, 24, 12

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
    counts = np.minimum(TERMS_FOR_ONE + TERMS_PER_TEXT * (np.bincount(originals + 1)[1:] - 1), MOST_TERMS)
    # Half of a Tibetan text's terms are lone syllables.
    counts *= [1 + (TSHEG in sample.titles[row] + sample.texts[row]) for row in sample.starts[:-1]]
    topic_terms, thread_terms = _first(centres, counts), _first(thread_centres, TERMS_FOR_THREAD)
    words = vocabulary(np.union1d(topic_terms.term_ids, thread_terms.term_ids))
    return Dossier(sample, centralities, threads, topic_terms, thread_terms, words), centres


def _first(centres: csr_array, counts: NDArray[np.integer] | int) -> TermRows:
    sizes = np.diff(centres.indptr)
    kept = np.minimum(sizes, counts)
    entries = np.arange(centres.nnz) < np.repeat(centres.indptr[:-1] + kept, sizes)
    return TermRows(np.append(0, kept.cumsum()), centres.indices[entries], centres.data[entries])
