"""The step that describes the topics that changed."""

from topictide.steps.run import Outcome, Run
from topictide.store.database import Store


def describe_topics(store: Store, run: Run) -> Outcome:
    return Outcome()
