"""Printing users' text to a terminal, as text."""

import re
import sys
from collections.abc import Iterable, Sequence

# Control characters, and the ones that reorder a line.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
# A pipe has no width to fit, and wrapped cells would defeat grep.
PIPE_WIDTH = 10_000


def printable(text: str) -> str:
    """One line that cannot move the cursor or recolour the screen."""
    return CONTROLS.sub(" ", text)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in header:
        table.add_column(Text(printable(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable("" if cell is None else str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else PIPE_WIDTH)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))
