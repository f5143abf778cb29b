"""What runs are called in the UI."""

from datetime import datetime
from pathlib import PurePath

from prefect import runtime

from topictide.errors import InputError
from topictide.flows.request import request_by_hand, served_workspace
from topictide.flows.turns import CATCH_UP
from topictide.settings.sources import Source

REPORT_NAMES = {"day": "Daily report", "week": "Weekly report", "month": "Monthly report"}


def label(source: Source) -> str:
    """Short, and without the password or token that an address may hold."""
    if source.is_web:
        return source.name or source.site_name
    return source.name or PurePath(source.location).name


def collection_name() -> str:
    labels = [label(Source(place)) for place in runtime.flow_run.parameters.get("sources") or ()]
    subject = f"{labels[0]} and {len(labels) - 1} more" if len(labels) > 1 else "".join(labels)
    return run_name(f"Collect {subject or 'all sources'}")


def report_name() -> str:
    parameters = runtime.flow_run.parameters
    subject = REPORT_NAMES.get(parameters.get("period", "day"), "Report of everything")
    return run_name(f"{subject} for {parameters['day']}" if parameters.get("day") else subject)


def run_name(subject: str) -> str:
    request = request_by_hand()
    try:
        zone = (request.workspace if request else served_workspace()).settings.zone
    except InputError:
        zone = None  # The run itself will say what is wrong with the settings.
    cause = " (catching up)" if CATCH_UP in runtime.flow_run.tags else ""
    return f"{subject}, {datetime.now(zone):%Y-%m-%d %H:%M}{cause}"
