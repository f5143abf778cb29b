"""The working set as a graph of neighbours, with what is known of each document and term."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topictide.discover.method import WorkingSet
from topictide.sparse.neighbours import FAINTEST, nearest
from topictide.sparse.vectors import entry_rows

# More neighbours hold long stories together, and cost time in everything that follows.
NEIGHBOURS = 60


@dataclass(frozen=True)
class Graph:
    working: WorkingSet
    near: csr_array  # Cosines of each document's neighbours, nearest first.
    links: csr_array  # Symmetric. Each document spreads a weight of 1 over its neighbours.
    volumes: NDArray[np.float64]  # Each document's links, summed.
    best: NDArray[np.float32]  # Each document's highest cosine.
    name_shares: NDArray[np.float64]  # How much of each document is names.
    prevalence: NDArray[np.float32]  # Each term's squared weights, summed.
    moments: NDArray[np.float64]  # The mean and mean square of each document's place in time, from 0 to 1.


def build_graph(working: WorkingSet) -> Graph:
    vectors, size = working.vectors, len(working)
    near = nearest(vectors, NEIGHBOURS)
    rows, squares = entry_rows(near), near.data**2
    shares = squares / np.bincount(rows, squares, size).astype(np.float32)[rows]
    spread = csr_array((shares, near.indices, near.indptr), shape=near.shape)
    links = spread + spread.T
    best = np.where(np.diff(near.indptr) > 0, np.append(near.data, 0)[near.indptr[:-1]], FAINTEST)
    masses = csr_array((vectors.data**2, vectors.indices, vectors.indptr), shape=vectors.shape)
    return Graph(
        working,
        near,
        links,
        links.sum(axis=1).astype(np.float64),
        best.astype(np.float32),
        (masses @ working.is_name.astype(np.float32)).astype(np.float64),
        masses.sum(axis=0),
        _moments(working.days),
    )


def _moments(days: NDArray[np.float64]) -> NDArray[np.float64]:
    """Time by rank, so that a burst looks the same in a week of news and in ten years of it.

    Documents of equal time share the span of their ranks, and an undated one could be anywhere.
    """
    is_dated = ~np.isnan(days)
    dated = np.sort(days[is_dated])
    low, high = np.zeros(len(days)), np.ones(len(days))
    low[is_dated] = np.searchsorted(dated, days[is_dated], "left") / len(dated)
    high[is_dated] = np.searchsorted(dated, days[is_dated], "right") / len(dated)
    middle = (low + high) / 2
    return np.stack([middle, middle**2 + (high - low) ** 2 / 12])
