import logging
from contextlib import nullcontext

import click

from topictide.alert.channels import connect
from topictide.alert.transport import DeliveryError
from topictide.cli.options import current_workspace, workspace_option
from topictide.demo import port_path, sample_sources
from topictide.orchestration.launch import serve_flows
from topictide.workspace import Workspace

log = logging.getLogger(__name__)


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), help="The UI's port.  [default: 4200, or any free one]"
)
@workspace_option
def command(port: int | None) -> None:
    """Run the schedules, with the Prefect server and its UI.

    It prints a link that signs your browser in, and goes on until Ctrl-C.
    If PREFECT_API_URL is set, the schedules go to that server instead.
    """
    workspace = current_workspace()
    _check_channels(workspace)
    # The demo's articles link to the sample site, so it is kept up too.
    with sample_sources(workspace) if port_path(workspace).exists() else nullcontext():
        serve_flows(workspace, port)


def _check_channels(workspace: Workspace) -> None:
    """Warn now of a variable that is missing, which would otherwise show only when an alert is due."""
    for channel in workspace.settings.alerts.channels:
        try:
            connect(channel)
        except DeliveryError as error:
            log.warning("Alerts will not reach %s: %s", channel.label, error)
