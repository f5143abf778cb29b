"""The server that Prefect's settings name."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
from prefect import get_client
from prefect.events.clients import PrefectEventsClient
from prefect.events.worker import EventsWorker, emit_events_to_cloud
from prefect.settings import PREFECT_API_URL, get_current_settings, temporary_settings

from topictide.errors import TopictideError


@contextmanager
def connected() -> Iterator[None]:
    """Prefect keeps the address that it read when imported, which may be that of an earlier server."""
    with temporary_settings({PREFECT_API_URL: os.environ["PREFECT_API_URL"]}):
        check_connection()
        yield


def check_connection() -> None:
    try:
        with get_client(sync_client=True) as client:
            client.hello()
    except (httpx.HTTPError, httpx.InvalidURL, RuntimeError) as error:
        raise TopictideError(
            f"no Prefect server answers at {without_password(get_current_settings().api.url)}; "
            "start it, correct or unset PREFECT_API_URL, or use `run --direct`"
        ) from error


def tolerate_outages() -> None:
    """The work needs no server, so reporting on it must neither hold the process up nor fill the terminal."""
    logging.raiseExceptions = False
    if not emit_events_to_cloud():
        # By default each event waits seconds for a server that has gone, and exit waits for them all.
        # Events that fail are kept, and sent with the next one that gets through.
        EventsWorker.set_client_override(PrefectEventsClient, reconnection_attempts=2)


def ui_address() -> str:
    return without_password(get_current_settings().ui_url)


def without_password(url: str | None) -> str:
    return re.sub(r"//[^/]*@", "//", url or "")
