"""A flow run that a command starts and waits for."""

import logging
import time
from contextlib import suppress

import httpx
from prefect import get_client
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker

from topictide.errors import TopictideError
from topictide.flows.collect import crawl_and_cluster
from topictide.flows.connection import connected
from topictide.flows.names import label
from topictide.flows.request import BY_HAND, Request
from topictide.orchestration.access import Server
from topictide.step import Outcome

log = logging.getLogger(__name__)

# How long a server that is about to stop may take to record the tasks.
RECORDING_SECONDS = 15


@connected()
def run_by_hand(request: Request, server: Server) -> Outcome:
    token = BY_HAND.set(request)
    try:
        crawl_and_cluster([label(source) for source in request.sources])
    except Exception as error:
        if request.result is None:
            raise TopictideError(f"Prefect could not start the run: {error}") from error
        if isinstance(error, httpx.HTTPError):
            log.warning("The Prefect server went away, so its UI lacks the end of this run; no data is lost")
    finally:
        BY_HAND.reset(token)
        if server.process:
            with suppress(httpx.HTTPError):
                wait_until_recorded(request)
    if isinstance(request.result, Outcome):
        return request.result
    raise request.result or TopictideError("the run was stopped in the Prefect UI")


def wait_until_recorded(request: Request) -> None:
    """Tasks and logs reach the server in the background, after the flow has returned."""
    EventsWorker.drain_all(timeout=RECORDING_SECONDS)
    APILogWorker.drain_all(timeout=RECORDING_SECONDS)
    ended = {
        "flow_runs": {"id": {"any_": [request.flow_run_id]}},
        "task_runs": {"state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED", "CANCELLED"]}}},
    }
    deadline = time.monotonic() + RECORDING_SECONDS
    with get_client(sync_client=True) as client:
        while request.task_count and time.monotonic() < deadline:
            if client.request("POST", "/task_runs/count", json=ended).json() >= request.task_count:
                return
            time.sleep(0.05)
