"""Describing many topics at once: the array work for all of them together, before the text work for each."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.describe.centroids import centroids
from topictide.describe.dossier import Dossier, Sample, TermRows
from topictide.describe.forms import find_forms
from topictide.describe.threads import find_threads
from topictide.sparse.vectors import TERMS_KEPT, vectorise
from topictide.text.scripts import TSHEG
from topictide.text.tokens import Frequencies, Kind, Tokens

# Terms looked for in the text. Each costs time, and most topics are too small to repay many.
TERMS_FOR_ONE, TERMS_PER_TEXT, MOST_TERMS, TERMS_FOR_THREAD = 8, 3, 24, 12
# A document is as central as it is near to this many of its topic's terms.
CORE_TERMS = 80
# Terms kept for links, for each distinct text of a topic. Linking costs their square.
LINKED_PER_TEXT = 20

# For some term ids: the ids again, and each one's term, word and kind, as four lists.
Vocabulary = Callable[[NDArray[np.integer]], list[list]]


def prepare(
    sample: Sample, tokens: Tokens, frequencies: Frequencies, vocabulary: Vocabulary
) -> tuple[Dossier, TermRows]:
    """The sample's dossier, and each topic's centroid. `tokens` has a row for each of its documents."""
    is_alone = max(sample.sizes) == 1
    vectors = vectorise(tokens, frequencies, 2 * TERMS_FOR_ONE if is_alone else TERMS_KEPT)
    topics = np.repeat(np.arange(len(sample.sizes)), np.diff(sample.starts))
    originals = np.where(np.array(sample.copies) > 0, topics, -1)
    centres = vectors if is_alone else centroids(vectors, originals, len(sample.sizes))
    cores = _first(centres, CORE_TERMS)
    core = csr_array((cores.weights, cores.term_ids, cores.starts), shape=centres.shape)
    centralities = (vectors * core[topics]).sum(axis=1).round(5)
    threads = find_threads(vectors, originals)
    thread_centres = centroids(vectors, threads, threads.max() + 1)
    texts = np.bincount(originals + 1)[1:]
    counts = np.minimum(TERMS_FOR_ONE + TERMS_PER_TEXT * (texts - 1), MOST_TERMS)
    # Half of a Tibetan text's terms are lone syllables.
    counts *= [1 + (TSHEG in sample.titles[row] + sample.texts[row]) for row in sample.starts[:-1]]
    topic_terms, thread_terms = _first(centres, counts), _first(thread_centres, TERMS_FOR_THREAD)
    words = vocabulary(np.union1d(topic_terms.term_ids, thread_terms.term_ids))
    forms = find_forms(vectors, originals, frequencies.kinds == Kind.WORD)
    dossier = Dossier(sample, centralities, threads, forms, topic_terms, thread_terms, words)
    return dossier, _first(centres, LINKED_PER_TEXT * texts)


def _first(centres: csr_array, counts: NDArray[np.integer] | int) -> TermRows:
    sizes = np.diff(centres.indptr)
    kept = np.minimum(sizes, counts)
    entries = np.arange(centres.nnz) < np.repeat(centres.indptr[:-1] + kept, sizes)
    return TermRows(np.append(0, kept.cumsum()), centres.indices[entries], centres.data[entries])
