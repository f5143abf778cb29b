"""What every flow does around its work, and what a run that `serve` started does besides."""

import logging
import signal
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

import httpx
from prefect import runtime
from prefect.client.schemas.objects import State
from prefect.states import Completed, Failed

from topictide.errors import TopictideError
from topictide.flows.connection import tolerate_outages
from topictide.flows.liveness import crash_dead_runs, mark_alive
from topictide.flows.request import Request
from topictide.logs import log_to_terminal
from topictide.orchestration.timetable import Job
from topictide.step import Outcome
from topictide.tasks.logs import logs_in_ui

log = logging.getLogger(__name__)

CATCH_UP = "catch-up"
# The first is Prefect's own tag. A run with neither was asked for in the UI.
SCHEDULED_TAGS = {"auto-scheduled", CATCH_UP}


def is_scheduled() -> bool:
    return not SCHEDULED_TAGS.isdisjoint(runtime.flow_run.tags)


def attend(request: Request, work: Callable[[], Outcome]) -> State:
    """Do the work, and give the state that the UI should show: a known error needs no traceback."""
    tolerate_outages()
    request.flow_run_id = runtime.flow_run.id
    mark_alive(request.workspace, runtime.flow_run.id)
    with suppress(httpx.HTTPError):
        crash_dead_runs(request.workspace)
    try:
        with logs_in_ui():
            request.result = work()
    except (TopictideError, OSError) as error:
        request.result = error
        return Failed(message=str(error))
    except Exception as error:
        request.result = error
        raise
    counts = ", ".join(f"{count:,} {name}" for name, count in request.result.counts.items() if count)
    return Completed(message=counts or None)


def take_turn(job: Job, request: Request, work: Callable[[datetime], Outcome]) -> State:
    """A deployment's run. The work is given the time at which it began."""
    log_to_terminal()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C, `serve` cancels its run.
    began = datetime.now(UTC)
    if is_scheduled() and job.has_covered(runtime.flow_run.scheduled_start_time, began):
        return Completed(name="Skipped", message="A later run has done this one's work.")
    log.info("Starting %s", runtime.flow_run.name)
    try:
        state = attend(request, lambda: work(began))
    finally:
        if isinstance(request.result, Exception):
            log.warning("%s failed: %s", runtime.flow_run.name, request.result)
    if is_scheduled() and state.is_completed():
        job.record(began)
    return state
