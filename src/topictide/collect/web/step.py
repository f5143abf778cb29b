"""The step that crawls sites. Each round is stored whole, so that an interrupted crawl resumes."""

import logging
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from topictide.collect.urls import normalise_url
from topictide.collect.web import store as frontier
from topictide.collect.web.batches import ClusterPool, Pool, ThreadPool
from topictide.collect.web.crawl import (
    Crawl,
    crawl_sources,
    root_of,
    settings_digest,
    start_crawl,
    with_settings,
)
from topictide.collect.web.frontier import Changes
from topictide.collect.web.health import DOWN, Health, assess
from topictide.collect.web.store import read_health, rename_source, write_health
from topictide.errors import InputError, TopictideError
from topictide.settings.sources import Source
from topictide.step import Outcome, Run
from topictide.store.database import Store
from topictide.store.documents import add_pages, add_rejects

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 10.0


class StoredCrawl:
    def __init__(self, store: Store, run: Run) -> None:
        self.store, self.run, self.outcome = store, run, Outcome()
        self.before = {location: Health(**row) for location, row in read_health(store).items()}
        self.pauses = frontier.read_pauses(store)

    def crawl(self, sources: list[Source]) -> Outcome:
        sources = [with_settings(source, self.run.workspace.settings.sources) for source in sources]
        roots = {source.location: root for source in sources if (root := self._root(source))}
        distinct = {
            roots[source.location]: source for source in reversed(sources) if source.location in roots
        }
        self._respell(distinct)
        crawls = [self._resume(source) for source in sources if source in distinct.values()]
        pool: Pool = (
            ClusterPool(self.run.spread) if self.run.workspace.settings.dask_scheduler else ThreadPool()
        )
        logged = time.monotonic()
        with closing(pool):
            for advanced in crawl_sources(crawls, pool, self.pauses):
                self._store(advanced)
                if time.monotonic() - logged > PROGRESS_SECONDS:
                    logged, pages = time.monotonic(), sum(crawl.spent.total() for crawl in crawls)
                    log.info(
                        "Crawling: %d new articles from about %d pages", self.outcome.counts["new"], pages
                    )
        if crawls:
            self._store(crawls)
        errors = {crawl.frontier.scope.root: self._conclude(crawl) for crawl in crawls}
        self.outcome.failures |= {
            location: error for location, root in roots.items() if (error := errors[root])
        }
        return self.outcome

    def _root(self, source: Source) -> str | None:
        try:
            return root_of(source)
        except InputError as error:
            log.warning("%s", error)
            self.outcome.failures[source.location] = error
            return None

    def _respell(self, sources: dict[str, Source]) -> None:
        """A source is the same one however its address is spelt, as with a final slash or without."""
        for old in list(self.before):
            source = sources.get(normalise_url(old) or "")
            if source and source.location not in self.before:
                self.before[source.location] = replace(self.before.pop(old), location=source.location)
                with self.store.transaction():
                    rename_source(self.store, old, source.location)

    def _resume(self, source: Source) -> Crawl:
        store, location, digest = self.store, source.location, settings_digest(source)
        health = self.before.get(location, Health(location, source.site_name, settings_digest=digest))
        if health.settings_digest != digest:
            cleans_otherwise = (health.settings_digest or "").partition(" ")[0] != digest.partition(" ")[0]
            health = replace(health, settings_digest=digest, detail=None)
            with store.transaction():
                frontier.reopen_records(store, location, articles_too=cleans_otherwise)
                write_health(store, [health])
        self.before[location] = replace(health, name=source.site_name)
        timezone = self.run.workspace.settings.timezone
        lookup = partial(frontier.read_records, store, location)
        if health.last_crawled_at is None:
            return start_crawl(source, timezone)
        return start_crawl(
            source,
            timezone,
            home=health.home,
            pending=frontier.read_pending(store, location, source.max_pages),
            indexes=frontier.read_indexes(store, location),
            shapes=frontier.read_shapes(store, location),
            lookup=lookup,
        )

    def _store(self, crawls: list[Crawl]) -> None:
        store, run_id, counts = self.store, self.run.run_id, self.outcome.counts
        found = [(crawl.frontier.scope.source, crawl.frontier.changes) for crawl in crawls]
        backlog = [document for _, changes in found for document in changes.backlog]
        news = [document for _, changes in found for document in changes.news]
        with store.transaction():
            counts.update(add_pages(store, backlog, run_id=run_id, is_first_crawl=True))
            counts.update(add_pages(store, news, run_id=run_id, is_first_crawl=False))
            for source, changes in found:
                counts.update(add_rejects(store, changes.rejects, run_id=run_id, source=source.site_name))
            frontier.write_records(
                store,
                ((source.location, record) for source, each in found for record in each.records.values()),
            )
            write_health(store, [self._health(crawl) for crawl in crawls])
            frontier.write_pauses(store, {slot: at for slot, at in self.pauses.items() if at > time.time()})
        for crawl in crawls:
            crawl.frontier.changes = Changes()

    def _health(self, crawl: Crawl) -> Health:
        scope = crawl.frontier.scope
        before = replace(self.before[scope.source.location], home=scope.home)
        return assess(before, crawl.frontier.stats, datetime.now(UTC))

    def _conclude(self, crawl: Crawl) -> TopictideError | None:
        """Tell the user how it went, and give the error of a source that failed."""
        health = self._health(crawl)
        if health.state != "ok":
            log.warning("%s: %s", health.name, health.detail)
        if crawl.is_out_of_budget:
            log.info("%s: its budget is spent; later runs will fetch the rest", health.name)
        has_failed = health.state in DOWN and not crawl.frontier.stats.articles
        return TopictideError(f"{health.name}: {health.detail}") if has_failed else None


def crawl_sites(store: Store, run: Run) -> Outcome:
    sources = {source.location: source for source in run.sources if source.is_web}
    if not sources:
        return Outcome()
    from topictide.collect.web.step import StoredCrawl

    return StoredCrawl(store, run).crawl(list(sources.values()))
