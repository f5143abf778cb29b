"""Writing reports and sending the digest, as tasks."""

import logging
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from prefect import task
from prefect.cache_policies import NO_CACHE

from topictide.alert.step import send_digest
from topictide.orchestration.client import attach, logs_in_ui
from topictide.orchestration.reports import Written, write_due
from topictide.orchestration.timetable import Job
from topictide.report.markdown_page import artifacts
from topictide.services import reports
from topictide.step import Outcome
from topictide.workspace import Workspace

log = logging.getLogger(__name__)


@task(name="write reports", task_run_name="write reports", cache_policy=NO_CACHE, persist_result=False)
def write_due_reports(job: Job, now: datetime) -> Outcome:
    with logs_in_ui():
        return _show(write_due(job, now), job.name)


@task(name="write report", task_run_name="write report", cache_policy=NO_CACHE, persist_result=False)
def write_chosen_report(workspace: Workspace, choice: reports.Choice, formats: Sequence[str]) -> Outcome:
    with logs_in_ui():
        report = reports.brief(workspace, choice)
        return _show([(report, reports.write(workspace, report, formats))], choice.period)


@task(name="send digest", task_run_name="send digest", cache_policy=NO_CACHE, persist_result=False)
def deliver_digest(workspace: Workspace) -> Outcome:
    with logs_in_ui():
        return send_digest(workspace)


def _show(written: list[Written], period: str | None) -> Outcome:
    """Log the files, and attach the last report to the run."""
    paths = [path for _, files in written for path in files]
    for path in paths:
        log.info("Wrote %s", path)
    if written:
        attach(artifacts(written[-1][0]), prefix=f"{period}-")
    return Outcome(Counter(written=len(paths)), paths)
