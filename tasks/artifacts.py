"""What a run shows in the Prefect UI."""

import logging

import httpx
from prefect import task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE

from topictide.report import markdown_page
from topictide.report.build import build_report
from topictide.report.model import Report
from topictide.store.access import reading
from topictide.tasks.logs import logs_in_ui
from topictide.workspace import Workspace

log = logging.getLogger(__name__)

PARTS = {
    "hot-list": (markdown_page.hot_list, "The topics in order, with links."),
    "new-and-rising": (markdown_page.changes, "Topics that are new, rising or fading."),
    "trend": (markdown_page.trend_image, "Attention to the leading topics over time."),
    "watches": (markdown_page.watches, "What the watches matched."),
    "source-health": (markdown_page.source_health, "Every crawled source, the troubled ones first."),
}


@task(name="show results", task_run_name="show results", cache_policy=NO_CACHE, persist_result=False)
def show_results(workspace: Workspace) -> None:
    with logs_in_ui():
        with reading(workspace) as store:
            report = build_report(store, workspace.settings)
        attach(report)


def attach(report: Report, prefix: str = "") -> None:
    """The results are stored already, so a server that has gone costs only their display."""
    try:
        for key, (render, description) in PARTS.items():
            if text := render(report):
                create_markdown_artifact(text, prefix + key, description)
    except httpx.HTTPError:
        log.warning("The Prefect server did not take this run's artifacts")
