"""The documents that are clustered together, and what is measured of any group of them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from topictide.discover import parameters
from topictide.discover.labels import UNPLACED, Labels, commonest
from topictide.sparse.neighbours import LEAST_COSINE, nearest
from topictide.sparse.vectors import entry_rows, in_parts, top_k, unit_rows

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class WorkingSet:
    """The new documents and the stored ones that may bear on them, in time order and without reprints."""

    vectors: csr_array
    days: Floats  # Since 1970; NaN if undated, and then last.
    topics: Labels  # The topic that holds each document, or UNPLACED.
    is_name: NDArray[np.bool_]  # For each term.
    # Numbered. Each is clustered apart, since a few borrowed words would join them wrongly.
    languages: Labels

    def __len__(self) -> int:
        return len(self.days)


@dataclass(frozen=True)
class Graph:
    """Some documents of a working set, linked to their nearest neighbours, and facts about their terms."""

    vectors: csr_array
    days: Floats
    topics: Labels
    languages: Labels
    near: csr_array  # Each document's neighbours, weighted by cosine and by nearness in time.
    closest: Floats  # Each document's highest cosine with another.
    is_name: NDArray[np.bool_]
    document_counts: NDArray[np.int64]  # Of each term, in the whole working set.
    burstiness: Floats  # How surely its documents come together in time, and how surely they do not.
    steadiness: Floats

    def take(self, rows: Labels) -> "Graph":
        documents = {
            name: getattr(self, name)[rows] for name in ("vectors", "days", "topics", "languages", "closest")
        }
        return replace(self, near=self.near[rows][:, rows], **documents)


def search_vectors(vectors: csr_array) -> csr_array:
    return unit_rows(top_k(vectors, parameters.SEARCH_TERMS))


def nearness_in_time(days_apart: Floats) -> Floats:
    """1 for the same time, or an unknown one, and falling toward 0."""
    return 1 / (1 + (np.nan_to_num(days_apart) / parameters.FADING_DAYS) ** 2)


def build_graph(working: WorkingSet, rows: Labels) -> Graph:
    """The graph of these rows. Only the terms that they hold are kept, under new numbers."""
    counts = np.bincount(working.vectors.indices, minlength=len(working.is_name))
    chosen = working.vectors[rows]
    is_used = np.bincount(chosen.indices, minlength=len(counts)) > 0
    terms = (np.cumsum(is_used, dtype=np.int32) - 1)[chosen.indices]
    # Transposing twice sorts each row's terms, which look-ups need.
    vectors = csr_array((chosen.data, terms, chosen.indptr), (len(rows), is_used.sum())).tocsc().tocsr()
    near = nearest(search_vectors(vectors), parameters.NEIGHBOURS_SOUGHT, parameters.SEARCH_CHAMPIONS)
    closest = np.where(np.diff(near.indptr) > 0, np.append(near.data, 0)[near.indptr[:-1]], LEAST_COSINE)
    days = working.days[rows]
    nearness = nearness_in_time(np.abs(days[entry_rows(near)] - days[near.indices]))
    near.data *= parameters.LEAST_FADED + (1 - parameters.LEAST_FADED) * nearness
    told, together = _timing(working)
    return Graph(
        vectors,
        days,
        working.topics[rows],
        working.languages[rows],
        top_k(near, parameters.NEIGHBOURS),
        closest,
        working.is_name[is_used],
        counts[is_used],
        (told * together)[is_used],
        (told * (1 - together))[is_used],
    )


def _timing(working: WorkingSet) -> tuple[Floats, Floats]:
    """For each term, from 0 to 1: how much its documents' times tell, and how closely they come together.

    Time is taken by rank, so that a burst looks the same in a week of news and in ten years of it. Times tell
    little if the term is in few dated documents or in most of them, or if all were published within days.
    """
    days, size = working.days[~np.isnan(working.days)], len(working.is_name)
    if not len(days):
        return np.zeros(size), np.zeros(size)
    dated = working.vectors[: len(days)]
    first, last = (np.searchsorted(days, days, side) / len(days) for side in ("left", "right"))
    rows, terms, weights = entry_rows(dated), dated.indices, dated.data**2
    ranks, totals = ((first + last) / 2)[rows], np.bincount(terms, weights, size) + 1e-9
    middles = np.bincount(terms, weights * ranks, size) / totals
    # Documents that share a time, such as a day with no hour, could lie anywhere within its ranks.
    distances = np.maximum(np.abs(ranks - middles[terms]), ((last - first) / 4)[rows])
    counts = np.maximum(np.bincount(terms, None, size), 1)
    # Evenly spread ranks lie a quarter from their middle on average, and less if they are few.
    spreads = (
        4 * np.bincount(terms, weights * distances, size) / totals * (counts + 1) / np.maximum(counts - 1, 1)
    )
    span = np.ptp(np.quantile(days, [0.1, 0.9]))
    told = (counts - 1) / (counts + 1) * (1 - counts / len(days)) ** 2 * span / (span + 1)
    return told, np.clip(1 - spreads, 0, 1)


def before_outbreak(days: Floats, labels: Labels) -> NDArray[np.bool_]:
    """The rows that come before their group's outbreak: the knee in the first half of its count over time."""
    dated = np.flatnonzero(~np.isnan(days))
    rows = dated[np.argsort(labels[dated], kind="stable")]
    _, firsts, groups, sizes = np.unique(
        labels[rows], return_index=True, return_inverse=True, return_counts=True
    )
    places, halves = np.arange(len(rows)) - firsts[groups], (sizes // 2)[groups]
    elapsed = days[rows] - days[rows[firsts]][groups]
    lags = elapsed / (elapsed[firsts[groups] + halves] + 1) - places / np.maximum(halves, 1)
    lags[places > halves] = 0
    knees = np.lexsort((-lags, groups))[firsts]
    is_early = np.zeros(len(days), bool)
    is_early[rows] = (places < places[knees][groups]) & (lags[knees] > parameters.OUTBREAK)[groups]
    return is_early


@dataclass(frozen=True)
class Groups:
    """After the first two fields, one row or value for each group."""

    rows: Labels  # The documents that are in any of the groups, and the group of each.
    labels: Labels
    sizes: Floats
    sums: csr_array  # Its documents' vectors, added up.
    document_counts: csr_array  # How many of its documents hold each term.
    squared_norms: Floats  # Of its centroid.
    squared_name_norms: Floats  # Of the part of its centroid that is names.
    common_names: Floats  # How many names two of its documents share on average, or its one document has.
    cohesion: Floats  # The mean cosine between two of its documents.
    closest: Floats  # The mean cosine of a document with its nearest neighbour.
    lengths: Floats  # The mean number of terms in a document.
    starts: Floats  # The days by which a tenth, half and nine tenths of it had appeared, so that strays
    middles: Floats  # do not decide them. NaN if it is undated.
    ends: Floats
    topics: Labels  # The stored topic of most of its documents, or UNPLACED.


def measure_groups(graph: Graph, rows: Labels, labels: Labels) -> Groups:
    """The groups that `labels` make of these rows. Labels run from 0 with no gaps; rows are in time order."""
    sizes = np.bincount(labels).astype(np.float32)
    count, vectors = len(sizes), graph.vectors
    order = np.argsort(labels, kind="stable")
    sums, document_counts = _add_rows(vectors[rows[order]], sizes)
    squares = csr_array((sums.data**2, sums.indices, sums.indptr), sums.shape)
    squared_norms = squares @ np.ones(sums.shape[1], np.float32)
    # One imagined pair, as alike as its documents' closest neighbours, gives a lone document a cohesion.
    closest = np.bincount(labels, graph.closest[rows]) / sizes
    cohesion = (np.maximum(squared_norms - sizes, 0) + closest) / (sizes * (sizes - 1) + 1)

    days = graph.days[rows[order]]
    firsts = np.cumsum(sizes, dtype=np.int64) - np.bincount(labels)
    dated = np.bincount(labels[order], ~np.isnan(days))
    starts, middles, ends = (
        days[firsts + np.round(np.maximum(dated - 1, 0) * q).astype(int)] for q in (0.1, 0.5, 0.9)
    )
    is_stored = graph.topics[rows] != UNPLACED
    return Groups(
        rows,
        labels,
        sizes,
        sums,
        document_counts,
        squared_norms / sizes**2 + 1e-9,
        squares @ graph.is_name.astype(np.float32) / sizes**2,
        document_counts.power(2) @ graph.is_name.astype(np.float32) / sizes**2,
        cohesion,
        closest,
        np.bincount(labels, np.diff(vectors.indptr)[rows]) / sizes,
        starts,
        middles,
        ends,
        commonest(labels[is_stored], graph.topics[rows][is_stored], count),
    )


def _add_rows(vectors: csr_array, sizes: Floats) -> tuple[csr_array, csr_array]:
    """For each run of so many rows: their sum, and how many hold each term."""
    starts = vectors.indptr[np.append(0, np.cumsum(sizes, dtype=np.int64))]

    def add(runs: slice) -> csr_array:
        own = starts[runs.start : runs.stop + 1]
        held = slice(own[0], own[-1])
        # The real part adds up weights and the imaginary part counts them, so the terms are sorted only once.
        entries = vectors.data[held] + np.complex64(1j), vectors.indices[held].copy(), own - own[0]
        part = csr_array(entries, (len(own) - 1, vectors.shape[1]))
        part.sum_duplicates()
        return part

    both = vstack(in_parts(add, np.diff(starts)), format="csr")
    sums, counts = (
        csr_array((part.copy(), both.indices, both.indptr), both.shape)
        for part in (both.data.real, both.data.imag)
    )
    return sums, counts
