"""The step that gives every new or changed document a topic."""

from topictide.steps.run import Outcome, Run
from topictide.store.database import Store
from topictide.store.topics import is_settled


def discover_topics(store: Store, run: Run) -> Outcome:
    if is_settled(store):
        return Outcome()

    from topictide.steps.discover_rounds import place_waiting

    return place_waiting(store, run)
