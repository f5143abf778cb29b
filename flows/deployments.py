"""The deployments of `serve`, and the runner that takes their runs one at a time."""

import asyncio
import hashlib
import io
import logging
import signal
import socket
import time
from contextlib import redirect_stdout
from datetime import UTC, datetime, timedelta
from uuid import UUID

import httpx
from prefect import Flow, get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import StateType
from prefect.runner import Runner
from prefect.schedules import Cron, Interval, Schedule
from prefect.types.entrypoint import EntrypointType

from topictide.flows.collect import crawl_and_cluster
from topictide.flows.connection import connected, ui_address
from topictide.flows.liveness import UNDER_WAY, crash, crash_dead_runs
from topictide.flows.report import report
from topictide.flows.turns import CATCH_UP, SCHEDULED_TAGS
from topictide.orchestration.access import Server
from topictide.orchestration.timetable import CRAWL, Job
from topictide.workspace import Workspace

log = logging.getLogger(__name__)

# Shorter starts a run from the UI sooner, and keeps an idle server busier.
POLL_SECONDS = 3
RECONNECT_SECONDS = 30

# For each job: its deployment's name, its flow and that flow's parameters.
DEPLOYMENTS: dict[str, tuple[str, Flow, dict[str, str]]] = {
    CRAWL: ("crawl-and-cluster", crawl_and_cluster, {}),
    "day": ("daily-report", report, {"period": "day"}),
    "week": ("weekly-report", report, {"period": "week"}),
    "month": ("monthly-report", report, {"period": "month"}),
}


@connected()
def run_deployments(workspace: Workspace, server: Server) -> None:
    """Until Ctrl-C or SIGTERM. An outage of the server is waited out."""
    print(f"Prefect UI: {server.address or ui_address()}", flush=True)
    while True:
        try:
            with redirect_stdout(io.StringIO()):  # Where the runner prints its failed polls.
                asyncio.run(run_until_stopped(workspace, server))
            return
        except* (httpx.HTTPError, RuntimeError) as errors:
            log.warning("Lost the Prefect server; trying again shortly (%s)", errors.exceptions[0])
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        server.wait_until_ready()
        time.sleep(RECONNECT_SECONDS)


async def run_until_stopped(workspace: Workspace, server: Server) -> None:
    # Prefect's own concurrency limit is not used: a killed run would keep its slot and block all others.
    runner = Runner(limit=1, query_seconds=POLL_SECONDS, prefetch_seconds=0)
    now = datetime.now(UTC)
    deployed = {}
    for kind, (name, flow, parameters) in DEPLOYMENTS.items():
        job = Job(workspace, kind)
        deployment_id = await runner.aadd_flow(
            flow,
            name=name if server.address else f"{name} ({distinction(workspace)})",
            schedules=[schedule_of(job, now)] if job.is_scheduled else [],
            paused=False,
            parameters=parameters,
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        deployed[deployment_id] = job
    crash_dead_runs(workspace)
    clear_leftovers(list(deployed))
    catch_up(deployed, now)
    log.info("Serving %s. Ctrl-C stops it", workspace.folder)
    # As with SIGTERM: the run in progress is cancelled, and its process ended.
    signal.signal(signal.SIGINT, runner.handle_sigterm)
    await runner.start()


def distinction(workspace: Workspace) -> str:
    """On a server that several workspaces share, none may take another's runs."""
    place = f"{socket.gethostname()} {workspace.folder.resolve()}"
    return hashlib.sha256(place.encode(errors="replace")).hexdigest()[:8]


def schedule_of(job: Job, now: datetime) -> Schedule:
    zone = job.workspace.settings.timezone
    if isinstance(job.rhythm, timedelta):
        # Counted from the last run, so that a restart does not put the next one off.
        anchor = now if job.is_overdue(now) else job.done_until(now)
        return Interval(job.rhythm, anchor_date=anchor, timezone=zone)
    return Cron(job.rhythm, timezone=zone)


def clear_leftovers(deployment_ids: list[UUID]) -> None:
    """Only one `serve` runs at a time, so what the last one had begun is dead, and what it missed is late."""
    unfinished = FlowRunFilter.model_validate(
        {
            "deployment_id": {"any_": deployment_ids},
            "state": {"type": {"any_": [StateType.SCHEDULED, *UNDER_WAY]}},
            "expected_start_time": {"before_": datetime.now(UTC)},
        }
    )
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=unfinished):
            if run.state_type in UNDER_WAY:
                crash(client, run)
            elif SCHEDULED_TAGS.intersection(run.tags):
                client.delete_flow_run(run.id)


def catch_up(deployed: dict[UUID, Job], now: datetime) -> None:
    """One run for each job that is behind. The crawl is the first, so that the reports have its news."""
    with get_client(sync_client=True) as client:
        for deployment_id, job in deployed.items():
            name = DEPLOYMENTS[job.name][0]
            if not job.is_scheduled:
                if job.name == CRAWL:
                    log.info("%s: not scheduled; add sources to topictide.toml and serve again", name)
                continue
            if job.name != CRAWL and job.done_until(now) is None:
                job.record(now)  # No report was due before the first `serve`.
            if job.is_overdue(now):
                client.create_flow_run_from_deployment(deployment_id, tags=[CATCH_UP])
                log.info("%s: due now", name)
            else:
                due = job.next_after(job.done_until(now) or now)
                log.info("%s: next at %s", name, f"{due:%Y-%m-%d %H:%M}")
