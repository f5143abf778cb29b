"""Spreading pure functions over processes."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from itertools import chain, islice
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Past this many, the single writer cannot keep up and each worker only costs memory.
MOST_WORKERS = 8
_STARTING = threading.Lock()


class Spread(Protocol):
    """Like `map`: lazy and in order, wherever the calls run. Function and items must pickle."""

    def __call__(self, function: Callable[[Item], Result], items: Iterable[Item], /) -> Iterator[Result]: ...


class _Worker(SpawnProcess):
    """A process that does not import the main script, which would run again if it has no __main__ guard."""

    def start(self) -> None:
        with _STARTING:
            main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = main


class _WorkerContext(SpawnContext):
    Process = _Worker


def map_ahead(
    executor: Executor, function: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    """Map in order, holding no more than `ahead` items at once."""
    pending: deque[Future[Result]] = deque()
    for item in items:
        pending.append(executor.submit(function, item))
        if len(pending) >= ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def spread_locally(function: Callable[[Item], Result], items: Iterable[Item], /) -> Iterator[Result]:
    """Map over this machine's cores. A single item is not worth starting them for."""
    items = iter(items)
    first = list(islice(items, 2))
    count = min(os.cpu_count() or 1, MOST_WORKERS)
    if len(first) < 2 or count < 2:
        yield from map(function, chain(first, items))
        return
    # Forking would copy DuckDB's and Prefect's threads in mid-step.
    with ProcessPoolExecutor(count, _WorkerContext(), _start_worker) as pool:
        yield from map_ahead(pool, function, chain(first, items), 2 * count)


def _start_worker() -> None:
    collect_garbage_seldom()
    follow_parent()


def collect_garbage_seldom() -> None:
    """A run makes millions of small objects and few cycles. Looking for those can take a sixth of it."""
    gc.set_threshold(100_000)


def follow_parent() -> None:
    """In a worker: leave Ctrl-C to the parent, and exit when it dies, even by kill -9."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
