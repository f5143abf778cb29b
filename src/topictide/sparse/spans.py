"""Sharing the rows of a compiled loop among threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

# Fewer entries than this are done sooner than a thread is given its share.
LEAST_ENTRIES = 100_000


def in_spans(work: Callable[[int, int], None], starts: NDArray[np.integer], scale: int = 1) -> None:
    """Call `work(first, end)` on spans of rows. Row i is `starts[i]:starts[i + 1]`, `scale` entries each."""
    total, size = int(starts[-1]), len(starts) - 1
    threads = min(os.cpu_count() or 1, total * scale // LEAST_ENTRIES)
    if threads < 2:
        work(0, size)
        return
    firsts = np.searchsorted(starts, np.arange(threads) * total // threads).tolist()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, firsts, [*firsts[1:], size]))
