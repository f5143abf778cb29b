"""The step that imports files and folders."""

from topictide.steps.run import Outcome, Run
from topictide.store.database import Store


def import_files(store: Store, run: Run) -> Outcome:
    return Outcome()
