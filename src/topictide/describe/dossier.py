"""All that the text work on some topics needs, as plain columns that pass quickly to another process."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topictide.describe.members import Member, Term
from topictide.describe.topic import Description, describe_topic, rank_threads


class Sample(NamedTuple):
    """Documents of several topics, topic by topic and in time order. The last six are `Member`'s fields."""

    topic_ids: list[int]
    # Topic i has the rows `starts[i]:starts[i + 1]`, out of `sizes[i]` documents in all.
    starts: list[int]
    sizes: list[int]
    document_ids: list[int]
    titles: list[str]
    texts: list[str]
    days: list[date | None]
    day_counts: list[int]
    copies: list[int]


class TermRows(NamedTuple):
    """Sparse rows of terms, the heaviest first."""

    starts: NDArray[np.integer]
    term_ids: NDArray[np.integer]
    weights: NDArray[np.float32]


@dataclass(frozen=True)
class Dossier:
    sample: Sample
    # For each document. Its thread is a row of `thread_terms`, or -1.
    centralities: NDArray[np.float32]
    threads: NDArray[np.int64]
    topic_terms: TermRows
    thread_terms: TermRows
    # Term ids, terms, words and kinds.
    vocabulary: list[list]


def describe(dossier: Dossier) -> dict[int, Description]:
    """Each topic's description, by its id."""
    sample, threads = dossier.sample, dossier.threads.tolist()
    members = list(map(Member, *sample[3:], dossier.centralities.tolist()))
    vocabulary = {
        term_id: Term(term if term == word else _root(term, word), word, kind)
        for term_id, term, word, kind in zip(*dossier.vocabulary, strict=True)
    }

    def terms(rows: TermRows, row: int) -> dict[Term, float]:
        entries = slice(*rows.starts[row : row + 2].tolist())
        found = map(vocabulary.__getitem__, rows.term_ids[entries].tolist())
        return dict(zip(found, rows.weights[entries].tolist(), strict=True))

    descriptions = {}
    for row, topic_id in enumerate(sample.topic_ids):
        start, end = sample.starts[row : row + 2]
        description = describe_topic(members[start:end], terms(dossier.topic_terms, row))
        if threads[start] >= 0 and not description.is_routine:
            parts: defaultdict[int, list[Member]] = defaultdict(list)
            for member, thread in zip(members[start:end], threads[start:end], strict=True):
                parts[thread].append(member)
            found = [(part, terms(dossier.thread_terms, key)) for key, part in parts.items() if key >= 0]
            description = description._replace(threads=rank_threads(found, sample.sizes[row] / (end - start)))
        descriptions[topic_id] = description
    return descriptions


def _root(term: str, word: str) -> str:
    root = term
    while not word.lower().startswith(root):
        root = root[:-1]
    # An accent or a full stop in the word can leave too little to search for.
    return root if len(root) >= max(2, len(term) - 2) else word.lower()
