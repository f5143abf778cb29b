"""Starting flows from a command. Importing this does not import Prefect, whose settings must come first."""

import logging
from collections.abc import Sequence

from topictide.flows.request import Request
from topictide.server.access import using_server
from topictide.settings.sources import Source
from topictide.steps.run import Outcome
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
