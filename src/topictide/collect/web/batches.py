"""The unit of crawling: a few addresses of one source on one server, for a bounded time.

A batch and its harvest pickle, and nothing here reads the workspace, so batches can run anywhere.
"""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from topictide.collect.web.entries import Entry
from topictide.collect.web.fetch import Client
from topictide.collect.web.isolation import Parsers
from topictide.collect.web.polite_client import PoliteClient
from topictide.collect.web.politeness import Hosts
from topictide.collect.web.scope import Scope
from topictide.collect.web.visit import Visit, Visitor
from topictide.settings.sources import Source

# Sitemaps can be huge: a batch ends once it has gathered this many links.
MOST_LINKS = 20_000


@dataclass(frozen=True)
class Batch:
    source: Source
    root: str
    home: str | None
    timezone: str
    entries: list[Entry]
    seconds: float
    wait: float  # Before the first request. Durations travel, not times: machines' clocks differ.


@dataclass(frozen=True)
class Harvest:
    visits: list[Visit]  # Of the batch's first entries, in order.
    wait: float
    is_closed: bool  # The server is not to be asked again in this run.


def crawl_batch(batch: Batch, hosts: Hosts, parsers: Parsers) -> Harvest:
    deadline, url = time.monotonic() + batch.seconds, batch.entries[0].url
    pace, server = hosts.pace(batch.source, url), hosts.server(url)
    pace.pause(batch.wait)
    visits: list[Visit] = []
    is_closed, link_count = False, 0
    with closing(Client()) as client:
        polite = PoliteClient(Scope(batch.source, batch.root, batch.home), hosts, client)
        visitor = Visitor(polite, parsers, ZoneInfo(batch.timezone))
        for entry in batch.entries:
            visits.append(visit := visitor.visit(entry))
            link_count += len(visit.links)
            is_closed = server.is_down or bool(visit.error and visit.error.trouble == "paused")
            if is_closed or link_count > MOST_LINKS or time.monotonic() > deadline:
                break
    return Harvest(visits, pace.wait, is_closed)


def crawl_batches(batches: Sequence[Batch]) -> list[Harvest]:
    """Crawl batches side by side, with everything that takes. This is what a Dask worker is given."""
    hosts = Hosts()
    with closing(Parsers()) as parsers, ThreadPoolExecutor(len(batches)) as threads:
        return list(threads.map(lambda batch: crawl_batch(batch, hosts, parsers), batches))
