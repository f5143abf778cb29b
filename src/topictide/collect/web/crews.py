"""Who runs the batches: threads of this process, or a cluster's workers."""

from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Protocol

from topictide.collect.web.batches import Batch, Harvest, crawl_batch, crawl_batches
from topictide.collect.web.isolation import Parsers
from topictide.collect.web.politeness import Hosts
from topictide.workers import Spread

# Hosts in progress at once. Each holds a thread, a connection and a page.
MOST_THREADS = 64
# Hosts mostly wait, so one task of a cluster takes several. Fewer would spread cleaning wider.
HOSTS_A_TASK = 16
MOST_TASKS = 64
# Storing costs much the same for one harvest or many, so those that end this close are stored together.
GATHER_SECONDS = 0.2


class Crew(Protocol):
    size: int

    def exchange(self, batches: list[Batch]) -> list[tuple[Batch, Harvest]]:
        """Start these batches, and wait until at least one of all those started has ended."""

    def close(self) -> None: ...


class Threads:
    """No host waits for another: each is given more as soon as its last batch is stored."""

    size = MOST_THREADS

    def __init__(self) -> None:
        self._hosts, self._parsers = Hosts(), Parsers()
        self._threads = ThreadPoolExecutor(self.size)
        self._running: dict[Future[Harvest], Batch] = {}

    def exchange(self, batches: list[Batch]) -> list[tuple[Batch, Harvest]]:
        for batch in batches:
            self._running[self._threads.submit(crawl_batch, batch, self._hosts, self._parsers)] = batch
        wait(self._running, return_when=FIRST_COMPLETED)
        ended = wait(self._running, GATHER_SECONDS).done
        return [
            (self._running.pop(future), future.result()) for future in list(self._running) if future in ended
        ]

    def close(self) -> None:
        self._hosts.stop.set()
        self._threads.shutdown(cancel_futures=True)
        self._parsers.close()


class Cluster:
    """Rounds: every host's batch ends before the next are given out."""

    size = HOSTS_A_TASK * MOST_TASKS

    def __init__(self, spread: Spread) -> None:
        self._spread = spread

    def exchange(self, batches: list[Batch]) -> list[tuple[Batch, Harvest]]:
        groups = [batches[start : start + HOSTS_A_TASK] for start in range(0, len(batches), HOSTS_A_TASK)]
        harvests = [harvest for group in self._spread(crawl_batches, groups) for harvest in group]
        return list(zip(batches, harvests, strict=True))

    def close(self) -> None:
        pass
