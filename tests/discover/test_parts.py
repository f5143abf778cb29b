"""The array routines, against their plain definitions."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array

from topictide.discover.identity import Change, identify
from topictide.sparse import neighbours, spans
from topictide.sparse.vectors import heaviest, unit_rows


def vectors(seed, rows):
    return unit_rows(csr_array(random_array((rows, 30), density=0.2, dtype=np.float32, rng=seed)))


@given(st.integers(0, 99), st.integers(1, 40))
def test_nearest_agrees_with_every_pair_compared(seed, rows):
    matrix = vectors(seed, rows)
    cosines = (matrix @ matrix.T).toarray()
    np.fill_diagonal(cosines, 0)
    cosines[cosines <= neighbours.FAINTEST] = 0
    assert np.allclose(neighbours.nearest(matrix, 3).toarray(), heaviest(csr_array(cosines), 3).toarray())


def test_threads_find_the_same_neighbours(monkeypatch):
    matrix = vectors(0, 200)
    monkeypatch.setattr(spans, "LEAST_ENTRIES", 10**9)
    alone = neighbours.nearest(matrix, 5)
    monkeypatch.setattr(spans, "LEAST_ENTRIES", 10)
    assert (neighbours.nearest(matrix, 5) != alone).nnz == 0


def test_a_term_that_all_hold_reaches_only_so_far():
    size = 4 * neighbours.REACH
    near = neighbours.nearest(csr_array(np.ones((size, 1), np.float32)), size).tocoo()
    assert np.abs(near.row - near.col).max() == neighbours.REACH


def test_documents_out_of_view_count_toward_the_larger_part():
    before, labels = np.array([1, 2, 2, -1, -1]), np.array([0, 0, 0, 0, 7])
    topics, changes = identify(before, labels, np.ones(5, np.int64), {1: 50, 2: 2}, {}, next_id=9)
    assert topics.tolist() == [1, 1, 1, 1, 9]
    assert changes == [Change("merge", 2, 1, 2)]


@given(st.integers(0, 99), st.integers(1, 120))
def test_heaviest_keeps_what_a_stable_sort_puts_first(seed, count):
    random = np.random.default_rng(seed)
    values = (random.integers(1, 40, (6, 100)) ** random.uniform(-4, 4)).astype(np.float32)
    kept = heaviest(csr_array(values), count)
    assert kept.indices.tolist() == np.argsort(-values, kind="stable")[:, :count].ravel().tolist()
