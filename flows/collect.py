"""The main flow: collect, tokenise, discover, track, report."""

from prefect import flow, runtime
from prefect.client.schemas.objects import State
from prefect.states import Completed, Failed

from topictide.errors import TopictideError
from topictide.flows.liveness import crash_dead_runs, mark_alive
from topictide.flows.request import request_by_hand
from topictide.pipeline import run_pipeline
from topictide.tasks.cluster import spreading
from topictide.tasks.logs import logs_in_ui
from topictide.tasks.steps import publish_copy, take_step


@flow(name="crawl-and-cluster", persist_result=False)
def crawl_and_cluster(sources: list[str] | None = None) -> State:
    request = request_by_hand()
    workspace = request.workspace
    request.flow_run_id = runtime.flow_run.id
    mark_alive(workspace, request.flow_run_id)
    crash_dead_runs(workspace)
    try:
        with logs_in_ui(), spreading(workspace.settings.dask_scheduler) as spread:
            request.result = run_pipeline(
                workspace,
                request.sources,
                perform=request.counted(take_step),
                publish=request.counted(publish_copy),
                spread=spread,
                flow_run_id=request.flow_run_id,
            )
    except (TopictideError, OSError) as error:
        request.result = error
        return Failed(message=str(error))
    return Completed()
