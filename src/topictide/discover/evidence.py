"""What speaks for and against merging two groups: the features of the merge classifier.

Every feature is a mean, a share or a span of time, so a large group or collection cannot win a merge by
its size alone. Sizes enter as uncertainty, which fades to nothing as a group grows.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.discover.groups import Floats, Graph, Groups
from topictide.discover.labels import Labels
from topictide.sparse.vectors import entry_rows, look_up

Features = dict[str, Floats]
Value = TypeVar("Value")


class _cached(cached_property[Value]):
    """Without the lock by which Python 3.11 makes threads take turns, even on different objects."""

    def __init__(self, method: Callable[..., Value]) -> None:
        super().__init__(method)
        self.lock = nullcontext()


@dataclass(frozen=True)
class Pairs:
    """Pairs of groups that might merge. The first of each pair is the smaller."""

    graph: Graph
    groups: Groups
    small: Labels
    large: Labels

    @_cached
    def entries(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]:
        """For every term that a pair shares: the pair, and the term's entry in each group's row of sums."""
        sums = self.groups.sums
        numbers = csr_array(
            (np.arange(1, sums.nnz + 1, dtype=np.int32), sums.indices, sums.indptr), sums.shape
        )
        small = numbers[self.small]
        pairs = entry_rows(small)
        in_large = look_up(numbers, self.large.astype(np.int32)[pairs], small.indices)
        at = np.flatnonzero(in_large)
        return pairs[at], small.data[at] - 1, in_large[at] - 1

    @_cached
    def shared(self) -> tuple[NDArray[np.int32], NDArray[np.int32], Floats, Floats]:
        """For every term that a pair shares: the pair, the term, and its weight in each of the centroids."""
        (pairs, in_small, in_large), sums, sizes = self.entries, self.groups.sums, self.groups.sizes
        return (
            pairs,
            sums.indices[in_small],
            sums.data[in_small] / sizes[self.small][pairs],
            sums.data[in_large] / sizes[self.large][pairs],
        )

    @_cached
    def products(self) -> Floats:
        """What each shared term adds to its pair's mean cosine."""
        return self.shared[2] * self.shared[3]

    @_cached
    def mean_cosines(self) -> Floats:
        """The mean cosine between a document of one group and a document of the other: average linkage."""
        return self.total(self.products) + 1e-6

    @_cached
    def norms(self) -> Floats:
        """The product of the lengths of the two centroids."""
        return np.sqrt(self.groups.squared_norms[self.small] * self.groups.squared_norms[self.large])

    @_cached
    def name_cosines(self) -> Floats:
        """The cosine between the parts of the two centroids that are names."""
        norms = self.groups.squared_name_norms
        shared = self.total(self.products * self.graph.is_name[self.shared[1]])
        return shared / (np.sqrt(norms[self.small] * norms[self.large]) + 1e-9)

    @_cached
    def gaps(self) -> Floats:
        """The days from the end of one group to the start of the other; 0 if they overlap or are undated."""
        starts, ends = self.groups.starts, self.groups.ends
        return np.fmax(
            np.maximum(starts[self.small] - ends[self.large], starts[self.large] - ends[self.small]), 0
        )

    def total(self, values: NDArray) -> Floats:
        """Each pair's sum of a value that its shared terms have."""
        return np.bincount(self.shared[0], values, len(self.small)).astype(np.float64)

    def average(self, values: NDArray) -> Floats:
        """Each pair's mean of such a value, in which a term counts by what it adds to the cosine."""
        return self.total(self.products * values) / self.mean_cosines

    def highest(self, values: NDArray) -> Floats:
        highest = np.zeros(len(self.small), values.dtype)
        np.maximum.at(highest, self.shared[0], values)
        return highest


def features(pairs: Pairs) -> Features:
    """One value for each pair, under each name. The small addends keep logarithms and ratios finite."""
    groups, small, large = pairs.groups, pairs.small, pairs.large
    certainty = 1 - groups.sizes**-0.5
    found = {
        "small certainty": certainty[small],
        "large certainty": certainty[large],
        "small cohesion": np.log(groups.cohesion[small]),
        "large cohesion": np.log(groups.cohesion[large]),
        "closest neighbour": np.log(groups.closest[small]),
        "length": np.log1p((groups.lengths[small] + groups.lengths[large]) / 2),
    }
    found |= _likeness(pairs) | _names(pairs, certainty) | _times(pairs, certainty)
    # Two groups are held to another standard than a document and a group. The offsets are typical values.
    found["length of groups"] = certainty[small] * (found["length"] - 3.3)
    found["common term of groups"] = certainty[small] * (found["common term"] - 0.7)
    return found


def _likeness(pairs: Pairs) -> Features:
    """How alike two groups are, and what that rests on."""
    groups, sides = pairs.groups, (pairs.small, pairs.large)
    pair, terms, *weights = pairs.shared
    counts = [groups.document_counts.data[entries] for entries in pairs.entries[1:]]
    shares = [count / groups.sizes[side][pair] for count, side in zip(counts, sides, strict=True)]
    matched = [pairs.total(own * np.minimum(*weights)) for own in weights]
    covered = [each / groups.squared_norms[side] for each, side in zip(matched, sides, strict=True)]
    centroid_cosines = pairs.mean_cosines / pairs.norms
    return {
        "log mean cosine": np.log(pairs.mean_cosines + 0.003),
        "centroid cosine": centroid_cosines,
        "log centroid cosine": np.log(centroid_cosines + 0.02),
        # How much of one centroid lies within the other.
        "containment": np.maximum(*covered),
        # The share of the likeness that one term gives.
        "top term": pairs.highest(pairs.products) / pairs.mean_cosines,
        # A story has a term that is in nearly all its documents.
        "common term": pairs.highest(np.minimum(*shares)),
        # The shared terms of a story are found in few other documents.
        "exclusiveness": pairs.average((counts[0] + counts[1]) / pairs.graph.document_counts[terms]),
    }


def _names(pairs: Pairs, certainty: Floats) -> Features:
    """Two typhoons share their ordinary words, and each has names that the other lacks."""
    _, terms, *weights = pairs.shared
    is_name, norms = pairs.graph.is_name[terms], pairs.groups.squared_name_norms
    names = pairs.groups.common_names
    small, large = (
        np.maximum(norms[side] - pairs.total(own * np.minimum(*weights) * is_name), 0)
        for own, side in zip(weights, (pairs.small, pairs.large), strict=True)
    )
    return {
        "shared names": pairs.average(is_name),
        "top shared name": np.sqrt(pairs.highest(pairs.products * is_name)),
        "name cosine": pairs.name_cosines,
        "fewer names": np.minimum(np.minimum(names[pairs.small], names[pairs.large]), 3),
        "own names": np.sqrt(small * large) / pairs.norms * certainty[pairs.small],
    }


def _times(pairs: Pairs, certainty: Floats) -> Features:
    """An event's terms come in a burst, and those of a standing kind of news are always there.

    A story resumes under the same names, and nothing reports it before it begins. Undated pairs get zeros.
    """
    graph, groups, small, large = pairs.graph, pairs.groups, pairs.small, pairs.large
    starts, middles, ends, terms = groups.starts, groups.middles, groups.ends, pairs.shared[1]
    spans = np.nan_to_num(ends - starts)
    silences = np.log1p(pairs.gaps / (spans[small] + spans[large] + 1))
    head_starts = np.fmax(starts[large] - middles[small], 0) / np.fmax(middles[large] - starts[large] + 1, 1)
    return {
        "burstiness": pairs.average(graph.burstiness[terms]),
        "steadiness": pairs.average(graph.steadiness[terms]),
        "small span": np.log1p(spans[small]),
        "gap": np.log1p(pairs.gaps),
        "gap without names": silences * (1 - pairs.name_cosines),
        "gap of groups": silences * certainty[small] * (1 - pairs.mean_cosines / pairs.norms),
        "too early": np.log1p(head_starts) * certainty[large],
    }
