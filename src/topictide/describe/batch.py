"""Describing many topics at once: arrays for all of them together, then text for each."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.describe.centroids import centroids
from topictide.describe.members import Member, Term
from topictide.describe.threads import find_threads
from topictide.describe.topic import Description, describe_topic, rank_threads

# For some term ids: each one's term, its word and its kind.
Vocabulary = Callable[[NDArray[np.integer]], Mapping[int, tuple[str, str, int]]]


@dataclass(frozen=True)
class Sample:
    """Documents of several topics, topic by topic and in time order."""

    members: list[Member]
    # Topic i has `members[starts[i]:starts[i + 1]]`, out of `sizes[i]` documents in all.
    starts: NDArray[np.int64]
    sizes: NDArray[np.int64]


def describe(
    sample: Sample, vectors: csr_array, vocabulary: Vocabulary
) -> tuple[list[Description], csr_array]:
    """Each topic's description and centroid. `vectors` has a row for each member."""
    members, count = sample.members, len(sample.sizes)
    topics = np.repeat(np.arange(count), np.diff(sample.starts))
    originals = np.where([member.copies > 0 for member in members], topics, -1)
    centres = centroids(vectors, originals, count)
    for member, centrality in zip(members, (vectors * centres[topics]).sum(axis=1).tolist(), strict=True):
        member.centrality = centrality

    threads = find_threads(vectors, originals)
    thread_centres = centroids(vectors, threads, threads.max() + 1)
    words = vocabulary(np.union1d(centres.indices, thread_centres.indices))
    spellings = {
        key: (commonprefix([term, word.lower()]) or term, word, kind)
        for key, (term, word, kind) in words.items()
    }
    descriptions = [
        describe_topic(members[start:end], terms)
        for (start, end), terms in zip(
            pairwise(sample.starts.tolist()), _terms(centres, spellings), strict=True
        )
    ]

    thread_terms = list(_terms(thread_centres, spellings))
    divided: defaultdict[int, defaultdict[int, list[Member]]] = defaultdict(lambda: defaultdict(list))
    for row in np.flatnonzero(threads >= 0).tolist():
        divided[topics[row]][threads[row]].append(members[row])
    for topic, parts in divided.items():
        scale = sample.sizes[topic] / (sample.starts[topic + 1] - sample.starts[topic])
        descriptions[topic].threads = rank_threads(
            [(part, thread_terms[key]) for key, part in parts.items()], scale
        )
    return descriptions, centres


def _terms(centres: csr_array, spellings: Mapping[int, tuple[str, str, int]]) -> Iterator[list[Term]]:
    for start, end in pairwise(centres.indptr.tolist()):
        entries = zip(centres.indices[start:end].tolist(), centres.data[start:end].tolist(), strict=True)
        yield [Term(*spellings[term_id], weight) for term_id, weight in entries]
