"""The step that sends alerts."""

from topictide.steps.run import Outcome, Run
from topictide.store.database import Store


def send_alerts(store: Store, run: Run) -> Outcome:
    return Outcome()
