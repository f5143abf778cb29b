"""The step that gives every new or changed document a topic."""

from topictide.discover.store import is_settled
from topictide.step import Outcome, Run
from topictide.store.database import Store


def discover_topics(store: Store, run: Run) -> Outcome:
    if is_settled(store):
        return Outcome()

    from topictide.discover.discover_rounds import place_waiting

    return place_waiting(store, run)
