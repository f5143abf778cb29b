"""The step that stores the hot list and writes the report."""

from topictide.steps.run import Outcome, Run
from topictide.store.database import Store


def write_report(store: Store, run: Run) -> Outcome:
    return Outcome()
