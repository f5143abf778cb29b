"""A short first crawl that stores nothing."""

from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec

from topictide.collect.web.batches import ThreadPool
from topictide.collect.web.crawl import crawl_sources, start_crawl
from topictide.collect.web.frontier import Changes
from topictide.collect.web.health import Health, assess
from topictide.settings.sources import Source


@dataclass(frozen=True)
class Preview:
    health: Health
    changes: Changes


def preview(source: Source, timezone: str, pages: int) -> Preview:
    crawl = start_crawl(msgspec.structs.replace(source, max_pages=pages), timezone)
    with closing(ThreadPool()) as pool:
        for _ in crawl_sources([crawl], pool, {}):
            pass
    health = assess(Health(source.location, source.site_name), crawl.frontier.stats, datetime.now(UTC))
    return Preview(health, crawl.frontier.changes)
