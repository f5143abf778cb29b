"""What every format is read into, and how a grid of cells becomes one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from topictide.collect.files import limits
from topictide.collect.files.cells import as_text
from topictide.collect.files.columns import LONGEST_NAME, Options, usual_field

# A row's number, with its cells or with why it has none.
NamedRow = tuple[int, dict[str, Any] | str]
GridRow = tuple[int, Sequence[Any] | str]

# Rows that are searched for the header, and for the keys of a format that has none.
HEADER_ROWS = 50
KEY_ROWS = 1000
TOTAL = re.compile(r"(合\s*计|总\s*计|小\s*计|(grand |sub)?total)[:：]?", re.IGNORECASE)


@dataclass
class Table:
    """Rows with named cells. `unit` leads the number in a place: `line`, or `sheet 2019, row`."""

    unit: str
    columns: list[str]
    rows: Iterator[NamedRow]
    has_header: bool = True


def keyed_table(unit: str, rows: Iterator[NamedRow]) -> Table:
    head = list(islice(rows, KEY_ROWS))
    columns = dict.fromkeys(name for _, row in head if isinstance(row, dict) for name in row)
    return Table(unit, list(columns), chain(head, rows), has_header=False)


def grid_table(unit: str, rows: Iterable[GridRow], options: Options) -> Table:
    """Find the header, which may lie under a title and notes."""
    rows = (row for row in rows if isinstance(row[1], str) or _is_filled(row[1]))
    head = list(islice(rows, HEADER_ROWS))
    cells = [[] if isinstance(row, str) else _names(row) for _, row in head]
    if not any(cells):
        return Table(unit, [], ((number, row) for number, row in head if isinstance(row, str)))
    at = max(range(len(cells)), key=lambda index: header_score(cells[index], options))
    if not header_score(cells[at], options):
        at = _first_full_row(cells)
    columns = _distinct(_with_upper_tier(cells[at], cells[at - 1] if at else []))
    return Table(unit, columns, _named_rows(columns, cells[at], chain(head[at + 1 :], rows)))


def header_score(names: Sequence[str], options: Options) -> int:
    """How many fields these cells name, if a title or a text is among them."""
    layout = options.layout(names)
    return len(layout.fields) + len(layout.kept) if layout.holds_documents else 0


def is_glossary(table: Table) -> bool:
    """Whether a sheet explains the columns of another. Its rows are peeked at, not used up."""
    head = list(islice(table.rows, HEADER_ROWS))
    table.rows = chain(head, table.rows)
    if len(head) == HEADER_ROWS:
        return False
    for column in table.columns:
        cells = _names([column, *(row.get(column) for _, row in head if isinstance(row, dict))])
        if len({match[0] for cell in cells if (match := usual_field(cell))}) >= 3:
            return True
    return False


def _is_filled(cells: Sequence[Any]) -> bool:
    return any(cell.strip() if isinstance(cell, str) else cell is not None for cell in cells)


def _names(cells: Sequence[Any]) -> list[str]:
    return [as_text(cell)[:LONGEST_NAME] for cell in cells[: limits.MOST_COLUMNS]]


def _first_full_row(cells: list[list[str]]) -> int:
    filled = [sum(map(bool, row)) for row in cells]
    return next(index for index, count in enumerate(filled) if 2 * count > max(filled) or not max(filled))


def _with_upper_tier(header: list[str], above: list[str]) -> list[str]:
    """In a header of two rows, a column that is not subdivided is named in the upper one."""
    if sum(map(bool, above)) < 2:
        return header
    return [name or upper for name, upper in zip(header, above + [""] * len(header), strict=False)]


def _distinct(header: list[str]) -> list[str]:
    columns: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        columns[f"{name} ({number})" if name in columns else name or f"column {number}"] = None
    return list(columns)


def _named_rows(columns: list[str], header: list[str], rows: Iterable[GridRow]) -> Iterator[NamedRow]:
    width = len(columns)
    for number, cells in rows:
        if isinstance(cells, str):
            yield number, cells
        elif len(cells) > width and _is_filled(cells[width:]):
            yield number, f"{len(cells)} cells under a header of {width}; is a separator unquoted?"
        elif _is_total(cells):
            yield number, "a row of totals"
        elif as_text(cells[0]) != header[0] or _names(cells) != header:  # Pages and joined files repeat it.
            yield number, dict(zip(columns, cells, strict=False))


def _is_total(cells: Sequence[Any]) -> bool:
    if len(cells) < 2 or not isinstance(cells[0], str) or not TOTAL.fullmatch(cells[0].strip()):
        return False
    return not any(character.isalpha() for cell in cells[1:] for character in as_text(cell))
