"""The main flow: collect, tokenise, discover, track, report."""

from collections.abc import Sequence

from prefect import flow
from prefect.client.schemas.objects import State

from topictide.orchestration.cluster import spreading
from topictide.orchestration.runs import Request, chosen_sources, collection_name, run_job
from topictide.orchestration.timetable import CRAWL
from topictide.pipeline import run_pipeline
from topictide.step import Outcome
from topictide.tasks.steps import publish_copy, show_results, take_step
from topictide.workspace import Workspace


@flow(name="crawl-and-cluster", flow_run_name=collection_name, persist_result=False)
def crawl_and_cluster(sources: Sequence[str] = ()) -> State:
    """Collect, tokenise, discover, track and report.

    Args:
        sources: Names of configured sources, or URLs, files and folders. With none, all the configured ones.
    """

    def collect(request: Request) -> Outcome:
        def publish(workspace: Workspace) -> None:
            request.tracked(publish_copy)(workspace)
            request.tracked(show_results)(workspace, request.failure_notes(), request.so_far.report)

        request.sources = request.sources or chosen_sources(request.workspace, sources)
        with spreading(request.workspace.settings.dask_scheduler) as spread:
            return run_pipeline(
                request.workspace,
                request.sources,
                perform=request.tracked(take_step),
                publish=publish,
                spread=spread,
                flow_run_id=request.flow_run_id,
            )

    return run_job(CRAWL, collect)
