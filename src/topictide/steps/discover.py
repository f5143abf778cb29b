"""The step that gives every new document a topic."""

from topictide.steps.run import Outcome, Run
from topictide.store.database import Store


def discover_topics(store: Store, run: Run) -> Outcome:
    return Outcome()
