"""Topics and threads by agglomerative clustering on a nearest-neighbour graph.

Every document starts alone. In each round a group is tested against the few groups nearest to it, and joins
the best if the pair's score passes a level that falls from round to round. The rounds and levels follow
sub-cluster component clustering (Monath and others, 2021). Ours are the fitted score, and the rule that a
group never joins one that is itself moving, so that every merge is of a pair that was tested.

Stored documents start alone again too. A stored topic splits when its parts no longer pass the test.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, repeat

import numpy as np
from scipy.sparse import csr_array

from topictide.discover import parameters
from topictide.discover.classifier import shipped_classifier
from topictide.discover.evidence import Pairs, features
from topictide.discover.groups import (
    Floats,
    Graph,
    WorkingSet,
    before_outbreak,
    build_graph,
    measure_groups,
    nearness_in_time,
    search_vectors,
)
from topictide.discover.labels import UNPLACED, Labels, group_sizes, renumber
from topictide.sparse.neighbours import nearest, nearest_among
from topictide.sparse.vectors import entry_rows, in_parts, only, top_k, top_k_of_product, unit_rows

# A score for each pair. Above 0 it may merge, and higher is surer.
Score = Callable[[Pairs], Floats]


def find_topics(working: WorkingSet, granularity: str = "normal") -> Labels:
    """A label for each row. A stored topic that no new document comes near is left as it is."""

    @_threaded
    def score(pairs: Pairs) -> Floats:
        small, large = pairs.groups.topics[pairs.small], pairs.groups.topics[pairs.large]
        loyalty = parameters.LOYALTY * ((small == large) & (small != UNPLACED))
        return shipped_classifier()(features(pairs)) + loyalty + parameters.GRANULARITIES[granularity]

    rows, labels = _near_new(working), len(working) + renumber(working.topics)
    labels[rows] = cluster(build_graph(working, rows), score)
    return renumber(labels)


def find_threads(working: WorkingSet, topics: Labels, threads: Labels) -> Labels:
    """A label for each row, within its topic. Stored `threads` are kept whole, and may grow or merge.

    This is average linkage, with a bar that rises with the days between two groups.
    """

    @_threaded
    def score(pairs: Pairs) -> Floats:
        groups = pairs.groups
        days = np.nan_to_num(np.abs(groups.middles[pairs.small] - groups.middles[pairs.large]))
        factors = 1 + (parameters.THREAD_TIME_FACTOR - 1) * days / (days + parameters.THREAD_DAYS)
        odds = parameters.LEVELS[0] * np.log(pairs.mean_cosines / (parameters.THREAD_COSINE * factors))
        return np.where(groups.topics[pairs.small] == groups.topics[pairs.large], odds, -np.inf)

    is_new, size = threads == UNPLACED, len(working)
    labels = renumber(np.where(is_new, np.arange(size), size + renumber(threads) * size + renumber(topics)))
    rows = np.flatnonzero(np.isin(topics, topics[is_new]) & (group_sizes(topics) > 1))
    if len(rows):
        graph = build_graph(replace(working, topics=topics), rows)
        is_inside = graph.topics[entry_rows(graph.near)] == graph.topics[graph.near.indices]
        labels[rows] = size + agglomerate(
            replace(graph, near=only(graph.near, is_inside)), renumber(labels[rows]), score
        )
    return renumber(labels)


def cluster(graph: Graph, score: Score) -> Labels:
    """Merge single documents into topics. Those that precede a topic's outbreak are then tested again.

    They joined while the topic was small and its start unknown. A forerunner passes again; a stray does not.
    """

    def nearer_first(pairs: Pairs) -> Floats:
        # A storm's bulletin must join its own storm before it meets the like bulletin of the next one.
        return score(pairs) * nearness_in_time(pairs.gaps)

    everyone = np.arange(len(graph.days))
    labels = agglomerate(graph, everyone, nearer_first)
    is_early = before_outbreak(graph.days, labels)
    if not is_early.any():
        return labels
    rows = np.flatnonzero(np.isin(labels, labels[is_early]))
    apart = renumber(np.where(is_early, len(labels) + everyone, labels)[rows])
    labels[rows] = len(labels) + agglomerate(graph.take(rows), apart, nearer_first)
    return labels


def _threaded(score: Score) -> Score:
    def score_parts(pairs: Pairs) -> Floats:
        def score_part(part: slice) -> Floats:
            return score(replace(pairs, small=pairs.small[part], large=pairs.large[part]))

        return np.concatenate(in_parts(score_part, np.diff(pairs.groups.sums.indptr)[pairs.small]))

    return score_parts


def agglomerate(graph: Graph, labels: Labels, score: Score) -> Labels:
    """Merge the groups in `labels` until no pair has a positive score. The larger keeps its label."""
    size = len(labels)
    # A pair is known by one number. Its score stands until either group changes.
    known, scores = np.zeros(0, np.int64), np.zeros(0)
    levels = chain(parameters.LEVELS, repeat(0.0, parameters.MOST_ROUNDS - len(parameters.LEVELS)))
    has_changed = np.ones(size, bool)
    for level in levels:
        if has_changed.any():
            stands = ~(has_changed[known // size] | has_changed[known % size])
            known, scores = known[stands], scores[stands]
            fresh = np.setdiff1d(_candidates(graph, labels), known, assume_unique=True)
            if len(fresh):
                scores = np.append(scores, score(_pairs(graph, labels, fresh % size, fresh // size)))
                known = np.append(known, fresh)
        passed = np.flatnonzero(scores > level)
        best_first = known[passed[np.argsort(-scores[passed], kind="stable")]]
        small, large = _choose(best_first % size, best_first // size)
        targets, has_changed = np.arange(size), np.zeros(size, bool)
        targets[small], has_changed[small], has_changed[large] = large, True, True
        labels = targets[labels]
    return labels


def _near_new(working: WorkingSet) -> Labels:
    """The new rows, and all rows of the stored topics that hold one of their neighbours."""
    is_new = working.topics == UNPLACED
    if is_new.all():
        return np.arange(len(working))
    near = nearest_among(
        search_vectors(working.vectors[is_new]),
        working.vectors[~is_new],
        parameters.CANDIDATES,
        parameters.SEARCH_CHAMPIONS,
    )
    return np.flatnonzero(is_new | np.isin(working.topics, working.topics[~is_new][near.indices]))


def _candidates(graph: Graph, labels: Labels) -> Labels:
    """The pairs worth testing: groups with most links between them, and groups with the nearest centroids.

    Links alone would miss a story's sequel, whose documents find all their neighbours among themselves.
    """
    size, near = len(labels), graph.near
    starts, ends = labels[entry_rows(near)], labels[near.indices]
    crosses = starts != ends
    links = csr_array((near.data[crosses] ** 2, (starts[crosses], ends[crosses])), (size, size))
    linked = top_k(links, parameters.CANDIDATES)

    sizes = np.bincount(labels, minlength=size)
    rows = np.flatnonzero(sizes[labels] > 2)
    groups, places = np.unique(labels[rows], return_inverse=True)
    members = csr_array((np.ones(len(rows), np.float32), (places, rows)), (len(groups), size))
    centroids = unit_rows(top_k_of_product(members, graph.vectors, parameters.SEARCH_TERMS))
    alike = nearest(centroids, parameters.CANDIDATES, parameters.SEARCH_CHAMPIONS)

    left = np.concatenate([entry_rows(linked), groups[entry_rows(alike)]])
    right = np.concatenate([linked.indices, groups[alike.indices]])
    languages = np.zeros(size, np.int64)
    languages[labels] = graph.languages
    left, right = np.stack([left, right])[:, languages[left] == languages[right]]
    is_smaller = (sizes[left] < sizes[right]) | ((sizes[left] == sizes[right]) & (left > right))
    pairs = np.sort(np.where(is_smaller, right * size + left, left * size + right))
    return pairs[np.diff(pairs, prepend=-1) > 0]  # np.unique hashes, which is many times as slow.


def _pairs(graph: Graph, labels: Labels, small: Labels, large: Labels) -> Pairs:
    is_wanted = np.zeros(len(labels), bool)
    is_wanted[small] = is_wanted[large] = True
    places, rows = np.cumsum(is_wanted) - 1, np.flatnonzero(is_wanted[labels])
    groups = measure_groups(graph, rows, places[labels[rows]])
    return Pairs(graph, groups, places[small], places[large])


def _choose(small: Labels, large: Labels) -> tuple[Labels, Labels]:
    """Of pairs given best first, those that are their smaller group's best and whose larger stays put."""
    _, firsts = np.unique(np.column_stack([small, large]), return_index=True)
    best = firsts[firsts % 2 == 0] // 2
    merges = best[~np.isin(large[best], small[best])]
    return small[merges], large[merges]
