"""Options that several commands share."""

import os
from collections.abc import Callable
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


def _format_option(*formats: str) -> Callable:
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(formats),
        default="table",
        show_default=True,
        help="How to print it.",
    )


format_option = _format_option("table", "json", "csv")
# For results that are more than one table.
nested_format_option = _format_option("table", "json")


def _pairs(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    if malformed := [value for value in values if "=" not in value]:
        raise click.BadParameter(f"{malformed[0]!r} is not FIELD=NAME, as in text=正文")
    return {field.strip(): name for field, _, name in (value.partition("=") for value in values)}


column_option = click.option(
    "--column", "columns", metavar="FIELD=NAME", multiple=True, callback=_pairs, help="Name a file's column."
)
date_order_option = click.option(
    "--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read 03/04/2024."
)


def current_workspace(default: str = "workspace") -> "Workspace":
    from topictide.workspace import Workspace

    folder = click.get_current_context().meta.get("workspace") or os.environ.get("TOPICTIDE_WORKSPACE")
    return Workspace(Path(folder or default).expanduser().absolute())
