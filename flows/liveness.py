"""Telling live flow runs from dead ones, which Prefect would show as running for ever.

A run holds a lock named for it until its process ends, however it ends.
"""

import atexit
from contextlib import suppress
from uuid import UUID

from filelock import FileLock
from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed

from topictide.orchestration.access import is_held, prefect_folder
from topictide.workspace import Workspace

CAUSE = "Its process ended without saying how. The next run continues from what it had stored."
UNDER_WAY = (StateType.PENDING, StateType.RUNNING, StateType.CANCELLING)


def mark_alive(workspace: Workspace, flow_run_id: str) -> None:
    folder = prefect_folder(workspace)
    with FileLock(folder / "sweeping.lock"):
        lock = FileLock(folder / f"run-{flow_run_id}.lock", thread_local=False)
        lock.acquire()
    atexit.register(lock.release)


def crash_dead_runs(workspace: Workspace) -> None:
    folder = prefect_folder(workspace)
    with FileLock(folder / "sweeping.lock"), get_client(sync_client=True) as client:
        for path in folder.glob("run-*.lock"):
            if not is_held(path):
                with suppress(ObjectNotFound):
                    crash(client, client.read_flow_run(UUID(path.stem.removeprefix("run-"))))
                path.unlink(missing_ok=True)


def crash(client: SyncPrefectClient, run: FlowRun) -> None:
    if run.state_type not in UNDER_WAY:
        return
    this_run = FlowRunFilter.model_validate({"id": {"any_": [run.id]}})
    for task_run in client.read_task_runs(flow_run_filter=this_run):
        if task_run.state_type in UNDER_WAY:
            client.set_task_run_state(task_run.id, Crashed(message=CAUSE), force=True)
    client.set_flow_run_state(run.id, Crashed(message=CAUSE), force=True)
