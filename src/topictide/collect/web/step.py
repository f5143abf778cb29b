"""The step that crawls sites."""

from topictide.step import Outcome, Run
from topictide.store.database import Store


def crawl_sites(store: Store, run: Run) -> Outcome:
    sources = {source.location: source for source in run.sources if source.is_web}
    if not sources:
        return Outcome()
    from topictide.collect.web.crawl_rounds import StoredCrawl

    return StoredCrawl(store, run).crawl(list(sources.values()))
