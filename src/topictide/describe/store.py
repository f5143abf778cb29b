"""Reading samples of groups of documents."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.describe.sample import Member, Sample, Term, term_of
from topictide.describe.sentences import OPENING
from topictide.describe.weights import first_entries, weigh_groups
from topictide.store.database import Store, query
from topictide.text.store import read_frequencies, read_tokens
from topictide.text.tokens import Frequencies

# Documents that stand for a group. More find a slightly better title, at linear cost.
SAMPLE_SIZE = 80
# Documents in memory at once. Each batch costs one pass over the store.
BATCH_SIZE = 20_000
# Top terms of a group that are looked for in its text. Each costs time, and a small group repays few.
LEAST_TERMS, TERMS_PER_DOCUMENT, MOST_TERMS = 8, 3, 24
# Top terms of a document, by which a timeline sees what is new in it.
DOCUMENT_TERMS = 12


class Batch(NamedTuple):
    """Some groups, with a sample and a centroid each."""

    group_ids: list[int]
    samples: list[Sample]
    centroids: csr_array


def read_samples(
    store: Store, wanted: pa.Table, language: str | None = None, size: int = SAMPLE_SIZE
) -> Iterator[Batch]:
    """Sample the groups of a table of `group_id` and `document_id`, each in one language."""
    if not len(wanted):
        return
    chosen = store.arrow(query("describe/sample"), wanted=wanted, language=language, size=size)
    frequencies = read_frequencies(store)
    starts = np.flatnonzero(np.diff(chosen["group_id"].to_numpy(), prepend=-1, append=-1))
    first = 0
    while first < len(starts) - 1:
        end = int(np.searchsorted(starts[:-1], starts[first] + BATCH_SIZE))
        rows = chosen[starts[first] : starts[end]]
        yield _read_batch(store, rows, starts[first : end + 1] - starts[first], frequencies)
        first = end


def _read_batch(store: Store, rows: pa.Table, starts: NDArray[np.integer], frequencies: Frequencies) -> Batch:
    document_ids = rows["document_id"].to_numpy()
    documents, centroids, centralities = weigh_groups(read_tokens(store, document_ids), frequencies, starts)
    days, day_counts = _lists(rows.select(["day", "day_count"]))
    own_terms = _rows(first_entries(documents, DOCUMENT_TERMS))
    members = list(
        map(Member, *read_openings(store, document_ids), days, day_counts, centralities.tolist(), own_terms)
    )
    group_ids, languages = _lists(rows.select(["group_id", "language"]).take(starts[:-1]))
    counts = np.minimum(LEAST_TERMS + TERMS_PER_DOCUMENT * (np.diff(starts) - 1), MOST_TERMS)
    # Half of a Tibetan text's terms are lone syllables.
    top = first_entries(centroids, counts * [1 + (language == "bo") for language in languages])
    terms = list(map(read_terms(store, top.indices).__getitem__, top.indices.tolist()))
    weights = top.data.tolist()
    samples = [
        Sample(members[start:end], dict(zip(terms[first:last], weights[first:last], strict=True)), language)
        for (start, end), (first, last), language in zip(
            pairwise(starts.tolist()), pairwise(top.indptr.tolist()), languages, strict=True
        )
    ]
    return Batch(group_ids, samples, centroids)


def read_openings(store: Store, document_ids: NDArray[np.int64]) -> list[list]:
    """The ids, titles and openings of those documents that are stored, as three lists in the order given."""
    wanted = pa.table({"document_id": document_ids})
    found = store.arrow(query("describe/openings"), wanted=wanted, length=OPENING)
    rows = pc.index_in(wanted["document_id"], found["document_id"].combine_chunks())
    return _lists(found.take(rows.drop_null()))


def read_terms(store: Store, term_ids: NDArray[np.integer]) -> dict[int, Term]:
    found = store.arrow(
        "select term_id, term, word, kind from internal.terms semi join wanted using (term_id)",
        wanted=pa.table({"term_id": np.unique(term_ids)}),
    )
    ids, *spellings = _lists(found)
    return dict(zip(ids, map(term_of, *spellings), strict=True))


def _rows(matrix: csr_array) -> list[list[int]]:
    columns = matrix.indices.tolist()
    return [columns[start:end] for start, end in pairwise(matrix.indptr.tolist())]


def _lists(table: pa.Table) -> list[list]:
    # Through numpy is several times as fast as to_pylist.
    return [column.to_numpy().tolist() for column in table.columns]
