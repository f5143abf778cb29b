"""What `cluster`, `evaluate` and `tune` share: their options, and writing and printing results."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from topictide.cli.options import column_option, date_order_option
from topictide.cli.terminal import print_rows
from topictide.methods.catalogue import METHODS
from topictide.services.evaluation import LABEL

Command = Callable[..., None]
METHOD: dict[str, Any] = {"type": click.Choice(list(METHODS)), "metavar": "NAME"}
NAMES = ", ".join(METHODS)


def _all_of(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


parameter_options = _all_of(
    click.option("--granularity", type=click.Choice(["finer", "normal", "broader"]), help="Of vote."),
    click.option(
        "--threshold",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        help="Of the single-pass methods.",
    ),
    click.option("--topics", "topic_count", type=click.IntRange(1), help="Of k-means and fuzzy C-means."),
)
file_options = _all_of(
    click.argument("path", metavar="FILE", type=click.Path(exists=True, dir_okay=False, path_type=Path)),
    click.option("--label", metavar="NAME", help=f"The column of labels.  [default: {LABEL}]"),
    column_option,
    date_order_option,
)


def output_option(flag: str, suffixes: tuple[str, ...]) -> Callable[[Command], Command]:
    """A file to write. A wrong name is refused before the work, not after."""

    def check(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in suffixes:
            raise click.BadParameter(f"give a name that ends in {' or '.join(suffixes)}")
        return path

    return click.option(
        flag,
        type=click.Path(dir_okay=False, path_type=Path),
        callback=check,
        help=f"The {' or '.join(suffixes)} file to write.  [default: in the workspace's reports]",
    )


def write_output(path: Path, content: str, encoding: str = "utf-8") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding))
    return path


def print_measures(rows: Sequence[dict[str, Any]], output_format: str) -> None:
    """Rows may lack some columns. A table rounds its numbers, and the other formats do not."""

    def shown(name: str, value: object) -> object:
        if output_format == "table" and isinstance(value, float) and name != "setting":
            return f"{value:.{4 if name in ('false_alarm', 'cost') else 3}f}"
        return value

    header = list(dict.fromkeys(name for row in rows for name in row))
    names = [name.replace("_", " ") for name in header] if output_format == "table" else header
    print_rows(names, [[shown(name, row.get(name)) for name in header] for row in rows], output_format)
