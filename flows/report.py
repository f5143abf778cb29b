"""The flow of the daily, weekly and monthly reports."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from prefect import flow
from prefect.client.schemas.objects import State

from topictide.orchestration.runs import Request, report_name, run_job
from topictide.orchestration.timetable import Job
from topictide.services.reports import Choice
from topictide.step import Outcome
from topictide.tasks.reports import deliver_digest, write_chosen_report, write_due_reports


@flow(name="report", flow_run_name=report_name, persist_result=False)
def report(
    period: Literal["day", "week", "month", "all"] = "day",
    day: date | None = None,
    rank_by: Literal["heat", "attention", "burst", "sources", "senders", "likes", "dislikes"] = "heat",
    sources: Sequence[str] = (),
    formats: Sequence[Literal["html", "md", "docx", "xlsx", "csv", "json"]] = (),
) -> State:
    """Write a report. On its schedule it writes those that are due, with the configured settings.

    Args:
        period: What the report covers.
        day: Any day in that period. With none, the latest period that has documents.
        rank_by: The order of the hot list.
        sources: Count only the documents of these sources.
        formats: The files to write. With none, the configured ones.
    """

    def write(request: Request) -> Outcome:
        workspace = request.workspace
        if not request.is_scheduled:
            choice = Choice(period, None if period == "all" else day, sources=sources, rank_by=rank_by)
            return write_chosen_report(workspace, choice, formats)
        outcome = write_due_reports(Job(workspace, period), request.began)
        if period == "day":
            outcome.add(deliver_digest(workspace))
        return outcome

    return run_job(period, write)
