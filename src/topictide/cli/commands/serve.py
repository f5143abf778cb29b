import logging

import click

from topictide.alert.channels import connect
from topictide.alert.transport import DeliveryError
from topictide.cli.options import current_workspace, workspace_option
from topictide.demo import sample_site_if_demo
from topictide.orchestration.launch import serve_flows
from topictide.web.server import serving
from topictide.workspace import Workspace

log = logging.getLogger(__name__)


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), help="The Prefect UI's port.  [default: 4200, or any free one]"
)
@workspace_option
def command(port: int | None) -> None:
    """Run the schedules, with the web app and the Prefect UI.

    It prints links that sign your browser in, and goes on until Ctrl-C.
    If PREFECT_API_URL is set, the schedules go to that server instead.
    """
    workspace = current_workspace()
    _check_channels(workspace)
    with sample_site_if_demo(workspace), serving(workspace):
        serve_flows(workspace, port)


def _check_channels(workspace: Workspace) -> None:
    """Warn now of a variable that is missing, which would otherwise show only when an alert is due."""
    for channel in workspace.settings.alerts.channels:
        try:
            connect(channel)
        except DeliveryError as error:
            log.warning("Alerts will not reach %s: %s", channel.label, error)
