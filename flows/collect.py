"""The main flow: collect, tokenise, discover, track, report."""

from collections.abc import Sequence

from prefect import flow, runtime
from prefect.client.schemas.objects import State

from topictide.flows.choices import chosen_sources
from topictide.flows.names import collection_name
from topictide.flows.request import Request, request_by_hand, served_workspace
from topictide.flows.turns import attend, take_turn
from topictide.orchestration.timetable import CRAWL, Job
from topictide.pipeline import run_pipeline
from topictide.step import Outcome
from topictide.tasks.artifacts import show_results
from topictide.tasks.cluster import spreading
from topictide.tasks.steps import publish_copy, take_step
from topictide.workspace import Workspace


@flow(name="crawl-and-cluster", flow_run_name=collection_name, persist_result=False)
def crawl_and_cluster(sources: Sequence[str] = ()) -> State:
    """Collect, tokenise, discover, track and report.

    Args:
        sources: Names of configured sources, or URLs, files and folders. With none, all the configured ones.
    """
    if by_hand := request_by_hand():
        return attend(by_hand, lambda: collect(by_hand))
    request = Request(served_workspace())
    return take_turn(Job(request.workspace, CRAWL), request, lambda _: collect(request, sources))


def collect(request: Request, chosen: Sequence[str] = ()) -> Outcome:
    workspace = request.workspace
    sources = request.sources or chosen_sources(workspace, chosen)

    def publish_and_show(workspace: Workspace) -> None:
        request.counted(publish_copy)(workspace)
        request.counted(show_results)(workspace)

    with spreading(workspace.settings.dask_scheduler) as spread:
        return run_pipeline(
            workspace,
            sources,
            perform=request.counted(take_step),
            publish=publish_and_show,
            spread=spread,
            flow_run_id=runtime.flow_run.id,
        )
