"""The step that matches new documents against the watches."""

from topictide.steps.run import Outcome, Run
from topictide.store.database import Store


def track_watches(store: Store, run: Run) -> Outcome:
    return Outcome()
