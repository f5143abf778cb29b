"""Writing reports and sending the digest, as tasks."""

import logging
from collections import Counter
from collections.abc import Callable

from prefect import task
from prefect.cache_policies import NO_CACHE

from topictide.alert.step import send_digest
from topictide.orchestration.client import attach, logs_in_ui
from topictide.orchestration.reports import Written, artifacts
from topictide.step import Outcome
from topictide.workspace import Workspace

log = logging.getLogger(__name__)


@task(name="write reports", task_run_name="write reports", cache_policy=NO_CACHE, persist_result=False)
def write_reports(write: Callable[[], list[Written]], period: str) -> Outcome:
    with logs_in_ui():
        written = write()
        paths = [path for _, files in written for path in files]
        for path in paths:
            log.info("Wrote %s", path)
        if written:
            attach(artifacts(written[-1][0]), prefix=f"{period}-")
    return Outcome(Counter(written=len(paths)), paths)


@task(name="send digest", task_run_name="send digest", cache_policy=NO_CACHE, persist_result=False)
def deliver_digest(workspace: Workspace) -> Outcome:
    with logs_in_ui():
        return send_digest(workspace)
