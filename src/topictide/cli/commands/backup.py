from pathlib import Path

import click

from topictide.cli.options import current_workspace, workspace_option
from topictide.services.upkeep import back_up


@click.command("backup")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@workspace_option
def command(folder: Path) -> None:
    """Copy the workspace to a new FOLDER, between runs.

    The copy is itself a workspace: to restore it, move it into place, or name it with --workspace.
    """
    click.echo(back_up(current_workspace(), folder))
