"""The step that crawls sites."""

from topictide.steps.run import Outcome, Run
from topictide.store.database import Store


def crawl_sites(store: Store, run: Run) -> Outcome:
    return Outcome()
