"""All that the text work on some topics needs, as plain columns that pass quickly to another process."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topictide.describe.members import Member, Term, term_of
from topictide.describe.topic import Description, describe_text, describe_topic, rank_threads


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
    # The topics whose texts differ only in their names.
    forms: set[int]
    topic_terms: TermRows
    thread_terms: TermRows
    # Term ids, terms, words and kinds.
    vocabulary: list[list]


def describe(dossier: Dossier) -> dict[int, Description]:
    """Each topic's description, by its id."""
    sample, threads = dossier.sample, dossier.threads.tolist()
    columns = (*sample[3:], dossier.centralities.tolist())
    term_ids, *spellings = dossier.vocabulary
    vocabulary = dict(zip(term_ids, map(term_of, *spellings), strict=True))

    def terms(rows: TermRows, row: int) -> dict[Term, float]:
        entries = slice(*rows.starts[row : row + 2].tolist())
        found = map(vocabulary.__getitem__, rows.term_ids[entries].tolist())
        return dict(zip(found, rows.weights[entries].tolist(), strict=True))

    descriptions = {}
    firsts = dossier.topic_terms.starts.tolist()
    heaviest = list(map(vocabulary.__getitem__, dossier.topic_terms.term_ids.tolist()))
    for row, topic_id in enumerate(sample.topic_ids):
        start, end = sample.starts[row : row + 2]
        if sample.copies[start] == end - start:
            own = heaviest[firsts[row] : firsts[row + 1]]
            descriptions[topic_id] = describe_text(sample.titles[start], sample.texts[start], own)
            continue
        members = list(map(Member, *(column[start:end] for column in columns)))
        description = describe_topic(members, terms(dossier.topic_terms, row), is_form=row in dossier.forms)
        if threads[start] >= 0 and not description.is_routine:
            parts: defaultdict[int, list[Member]] = defaultdict(list)
            for member, thread in zip(members, threads[start:end], strict=True):
                parts[thread].append(member)
            found = [(part, terms(dossier.thread_terms, key)) for key, part in parts.items() if key >= 0]
            description = description._replace(threads=rank_threads(found, sample.sizes[row] / (end - start)))
        descriptions[topic_id] = description
    return descriptions
