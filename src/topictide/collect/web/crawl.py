"""Crawling several sources: giving out batches within each one's budget, one a host at a time."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from topictide.collect.web.batches import Batch, Harvest
from topictide.collect.web.crews import Crew
from topictide.collect.web.entries import Entry
from topictide.collect.web.frontier import Frontier
from topictide.collect.web.order import in_order, is_urgent
from topictide.collect.web.polite_client import FORBIDDEN
from topictide.collect.web.politeness import lane_of
from topictide.collect.web.urls import origin_of

# A batch is what an interruption loses. Smaller ones cost more writes.
BATCH_PAGES, BATCH_SECONDS = 100, 15.0
# A site's subdomains are often one machine.
MOST_LANES_A_SOURCE = 8
# No further sitemap is opened in a run that has met this many addresses of the source.
MOST_KNOWN = 100_000


@dataclass
class Crawl:
    """One source's crawl in one run."""

    frontier: Frontier
    timezone: str
    began: float | None = None
    spent: Counter[str] = field(default_factory=Counter)  # Pages by origin, those in progress included.
    running: dict[str, Batch] = field(default_factory=dict)  # By lane.
    closed: set[str] = field(default_factory=set)
    is_out_of_budget: bool = False

    def start_batches(self, busy: set[str], ready: dict[str, float], room: int) -> Iterator[Batch]:
        scope, waiting = self.frontier.scope, self.frontier.waiting
        origins = [origin for origin in waiting if waiting[origin] and origin not in self.closed]
        self.is_out_of_budget = False
        free = [origin for origin in origins if lane_of(scope.source, f"{origin}/") not in busy]
        if free and (
            urgent := {origin for origin in origins if any(map(is_urgent, waiting[origin].values()))}
        ):
            free = [origin for origin in free if origin in urgent]
        for origin in sorted(free, key=self.spent.__getitem__):
            lane = lane_of(scope.source, f"{origin}/")
            pages = scope.source.max_pages - self.spent.total()
            seconds = 60 * scope.source.max_minutes - (time.monotonic() - (self.began or time.monotonic()))
            self.is_out_of_budget = pages <= 0 or seconds <= 0
            if self.is_out_of_budget or room <= 0 or len(self.running) >= MOST_LANES_A_SOURCE:
                return
            share = min(BATCH_PAGES, max(pages // len(origins), 1))
            if lane in busy or not (entries := list(islice(self._next_entries(origin), share))):
                continue
            wait = max(ready.get(lane, 0.0) - time.time(), 0.0)
            seconds = min(seconds, BATCH_SECONDS)
            batch = Batch(scope.source, scope.root, scope.home, self.timezone, entries, seconds, wait)
            self.began = self.began or time.monotonic()
            self.spent[origin] += len(entries)
            self.running[lane] = batch
            busy.add(lane)
            room -= 1
            yield batch

    def finish_batch(self, lane: str, harvest: Harvest) -> None:
        entries = self.running.pop(lane).entries
        origin = origin_of(entries[0].url)
        fetched = sum(str(visit.error) != FORBIDDEN for visit in harvest.visits)
        self.spent[origin] -= len(entries) - fetched
        if harvest.is_closed:
            self.closed.add(origin)
        self.frontier.absorb(harvest.visits, time.time())

    def _next_entries(self, origin: str) -> Iterator[Entry]:
        frontier = self.frontier
        shapes = frontier.shapes.copy()
        if urgent := list(filter(is_urgent, frontier.waiting[origin].values())):
            yield from urgent
            return
        is_full = len(frontier.known) > MOST_KNOWN
        for entry in in_order(frontier.waiting[origin].values(), shapes, time.time()):
            if shapes.allows(entry) and not (is_full and entry.role == "sitemap"):
                shapes.spend(entry)
                yield entry


def crawl_sources(crawls: Sequence[Crawl], crew: Crew, ready: dict[str, float]) -> Iterator[list[Crawl]]:
    """Crawl until nothing is left or allowed, pausing to yield the crawls that have findings to store.

    `ready` holds the Unix time before which each lane is to be left alone, and is kept up to date.
    """
    by_location = {crawl.frontier.scope.source.location: crawl for crawl in crawls}
    busy: set[str] = set()
    while True:
        batches: list[Batch] = []
        for crawl in sorted(crawls, key=lambda crawl: crawl.spent.total()):
            batches += crawl.start_batches(busy, ready, crew.size - len(busy))
        if not busy:
            for crawl in crawls:
                crawl.frontier.tally.is_underway = False
            return
        advanced = {}
        for batch, harvest in crew.exchange(batches):
            lane = lane_of(batch.source, batch.entries[0].url)
            busy.remove(lane)
            ready[lane] = time.time() + harvest.wait
            crawl = advanced[batch.source.location] = by_location[batch.source.location]
            crawl.finish_batch(lane, harvest)
        yield list(advanced.values())
