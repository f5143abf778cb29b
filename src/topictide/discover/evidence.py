"""What speaks for and against merging two groups: the features of the merge classifier.

Every feature is a mean, a share or a span of time, so none grows with the size of a group or of the
collection. Sizes enter only as uncertainty, which fades to nothing as a group grows.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from topictide.discover.groups import Floats, Graph, Groups
from topictide.discover.labels import Labels
from topictide.sparse.vectors import entry_rows, look_up

Features = dict[str, Floats]


@dataclass(frozen=True)
class Pairs:
    """Pairs of groups that might merge. The first of each pair is the smaller."""

    graph: Graph
    groups: Groups
    small: Labels
    large: Labels

    @cached_property
    def shared(self) -> tuple[NDArray[np.int32], NDArray[np.int32], Floats, Floats]:
        """For every term that a pair shares: the pair, the term, and its weight in each of the centroids."""
        sums, sizes = self.groups.sums, self.groups.sizes
        small = sums[self.small]
        pairs = entry_rows(small)
        in_large = look_up(sums, self.large.astype(np.int32)[pairs], small.indices)
        at = np.flatnonzero(in_large)
        pairs = pairs[at]
        return (
            pairs,
            small.indices[at],
            small.data[at] / sizes[self.small][pairs],
            in_large[at] / sizes[self.large][pairs],
        )

    def total(self, values: Floats) -> Floats:
        """Each pair's sum of a value that its shared terms have."""
        return np.bincount(self.shared[0], values, len(self.small))

    def highest(self, values: Floats) -> Floats:
        highest = np.zeros(len(self.small), values.dtype)
        np.maximum.at(highest, self.shared[0], values)
        return highest

    def mean_cosines(self) -> Floats:
        """The mean cosine between a document of one group and a document of the other: average linkage."""
        _, _, in_small, in_large = self.shared
        return self.total(in_small * in_large) + 1e-6


def features(pairs: Pairs) -> Features:
    """One value for each pair, under each name. The small addends keep logarithms and ratios finite."""
    graph, groups, small, large = pairs.graph, pairs.groups, pairs.small, pairs.large
    pair, terms, in_small, in_large = pairs.shared
    products, cosines = in_small * in_large, pairs.mean_cosines()
    counts = [look_up(groups.document_counts, side[pair], terms) for side in (small, large)]
    shares = [count / groups.sizes[side][pair] for count, side in zip(counts, (small, large), strict=True)]

    is_name, norms, name_norms = graph.is_name[terms], groups.squared_norms, groups.squared_name_norms
    by_names, scale = pairs.total(products * is_name), np.sqrt(norms[small] * norms[large])
    name_cosines = (by_names + 0.02 * scale) / (np.sqrt(name_norms[small] * name_norms[large]) + 0.04 * scale)
    matched = np.minimum(in_small, in_large) * is_name
    unmatched = (name_norms[small] - pairs.total(in_small * matched)) * (
        name_norms[large] - pairs.total(in_large * matched)
    )
    certainty = 1 - groups.sizes**-0.5

    spans = groups.ends - groups.starts
    gaps = np.fmax(
        np.maximum(groups.starts[small] - groups.ends[large], groups.starts[large] - groups.ends[small]), 0
    )
    head_starts = (groups.starts[large] - groups.middles[small]) / (
        groups.middles[large] - groups.starts[large] + 1
    )
    return {
        # The two groups themselves.
        "small certainty": certainty[small],
        "large certainty": certainty[large],
        "small cohesion": np.log(groups.cohesion[small]),
        "large cohesion": np.log(groups.cohesion[large]),
        "length": np.log1p((groups.lengths[small] + groups.lengths[large]) / 2),
        # How alike they are, and whether that rests on one term, on a term that runs through both, or on
        # terms that other documents lack.
        "mean cosine": np.log(cosines + 0.003),
        "centroid cosine": cosines / scale,
        "top term": pairs.highest(products) / cosines,
        "common thread": pairs.highest(np.minimum(*shares)),
        "exclusiveness": pairs.total(products * (counts[0] + counts[1]) / graph.document_counts[terms])
        / cosines,
        # Two typhoons share their ordinary words, and each has names that the other lacks.
        "shared names": by_names / cosines,
        "own names": np.sqrt(np.maximum(unmatched, 0)) / scale * certainty[small],
        # An event's words come in a burst, and those of a standing kind of news are always there.
        "steadiness": pairs.total(products * graph.steadiness[terms]) / cosines,
        "burstiness": pairs.total(products * graph.burstiness[terms]) / cosines,
        "small span": np.log1p(np.nan_to_num(spans[small])),
        # A story resumes under the same names, and nothing reports it before it begins.
        "gap": np.log1p(gaps),
        "gap without names": np.log1p(np.nan_to_num(gaps / (spans[small] + spans[large] + 1)))
        * (1 - name_cosines),
        "too early": np.log1p(np.fmax(head_starts, 0)) * certainty[large],
    }
