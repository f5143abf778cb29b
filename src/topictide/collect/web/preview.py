"""A short first crawl that stores nothing."""

from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec

from topictide.collect.web.crawl import crawl_sources
from topictide.collect.web.crews import Threads
from topictide.collect.web.frontier import Findings
from topictide.collect.web.health import Health, assess
from topictide.collect.web.start import start_crawl
from topictide.settings.sources import Source


@dataclass(frozen=True)
class Preview:
    health: Health
    findings: Findings


def preview(source: Source, timezone: str, pages: int) -> Preview:
    crawl = start_crawl(msgspec.structs.replace(source, max_pages=pages), timezone)
    with closing(Threads()) as crew:
        for _ in crawl_sources([crawl], crew, {}):
            pass
    health = assess(Health(source.location, source.site_name), crawl.frontier.tally, datetime.now(UTC))
    return Preview(health, crawl.frontier.findings)
