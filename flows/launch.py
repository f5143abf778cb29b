"""Starting flows from a command. Importing this does not import Prefect, whose settings must come first."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress

from filelock import FileLock, Timeout

from topictide.errors import TopictideError
from topictide.flows.request import Request
from topictide.orchestration.access import prefect_folder, shared_address, using_server
from topictide.settings.sources import Source
from topictide.step import Outcome
from topictide.workspace import Workspace

log = logging.getLogger(__name__)


def run_flow(workspace: Workspace, sources: Sequence[Source] = ()) -> Outcome:
    """One flow run, which returns and raises as `run_pipeline` does."""
    request = Request(workspace, tuple(sources))
    workspace.settings  # noqa: B018 (a mistake in them should not wait for a server)
    workspace.create()
    with using_server(workspace) as server:
        if server.process:
            log.info("Starting a Prefect server for this run")
        # These imports take about as long as the server does, so they happen beside it.
        from topictide.flows.by_hand import run_by_hand

        server.wait_until_ready()
        return run_by_hand(request, server)


def serve_flows(workspace: Workspace, port: int | None = None) -> None:
    """Run the deployments until Ctrl-C or SIGTERM."""
    workspace.settings  # noqa: B018
    workspace.create()
    alone = FileLock(prefect_folder(workspace) / "serve.lock")
    try:
        alone.acquire(blocking=False)
    except Timeout as error:
        address = shared_address(prefect_folder(workspace))
        where = f", at {address}" if address else ""
        raise TopictideError(f"{workspace.folder} is being served already{where}") from error
    os.environ["TOPICTIDE_WORKSPACE"] = str(workspace.folder)
    with suppress(KeyboardInterrupt), alone, using_server(workspace, lasting=True, port=port) as server:
        if server.process:
            log.info("Starting the Prefect server")
        from topictide.flows.deployments import run_deployments

        server.wait_until_ready()
        run_deployments(workspace, server)
