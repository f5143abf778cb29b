"""The step that tokenises new and changed documents."""

from topictide.steps.run import Outcome, Run
from topictide.store.database import Store


def tokenise_documents(store: Store, run: Run) -> Outcome:
    return Outcome()
