"""Options that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from topictide.workspace import Workspace


def _remember(context: click.Context, _: click.Parameter, folder: Path | None) -> None:
    if folder is not None:
        context.meta["workspace"] = folder


# Accepted before the command's name as well as after it.
workspace_option = click.option(
    "--workspace",
    "-w",
    type=click.Path(file_okay=False, path_type=Path),
    expose_value=False,
    callback=_remember,
    help="The workspace folder.  [default: $TOPICTIDE_WORKSPACE, else ./workspace]",
)

ID = click.IntRange(1, 2**63 - 1)

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json", "csv"]),
    default="table",
    show_default=True,
)


def current_workspace(default: str = "workspace") -> "Workspace":
    from topictide.workspace import Workspace

    folder = click.get_current_context().meta.get("workspace") or os.environ.get("TOPICTIDE_WORKSPACE")
    return Workspace(Path(folder or default).expanduser().absolute())
