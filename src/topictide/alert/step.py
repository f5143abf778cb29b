"""The step that raises alerts and sends those that wait."""

from collections import Counter
from datetime import datetime

from topictide.alert.delivery import deliver
from topictide.alert.raising import raise_alerts
from topictide.step import Outcome, Run
from topictide.store.access import writing
from topictide.store.database import Store
from topictide.store.runs import last_run_id
from topictide.workspace import Workspace


def send_alerts(store: Store, run: Run) -> Outcome:
    settings = run.workspace.settings
    raised = raise_alerts(store, settings, run.run_id, datetime.now(settings.zone))
    return Outcome(Counter({"alerts": raised, **deliver(store, settings)}))


def send_digest(workspace: Workspace) -> Outcome:
    """Take the step between runs, so that a daily report's digest does not wait for the next one."""
    if not workspace.settings.alerts.channels:
        return Outcome()
    with writing(workspace) as store:
        return send_alerts(store, Run(workspace, last_run_id(store), ()))
