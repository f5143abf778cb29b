"""Excel workbooks: every sheet, as a table."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from topictide.collect.files import limits
from topictide.collect.files.columns import Options
from topictide.collect.files.tables import GridRow, Table, grid_table, is_glossary
from topictide.errors import InputError

TOO_MANY_CELLS = (
    "has too many cells between a sheet's corners; look for a stray value with Ctrl+End, or save it as CSV"
)


def read_workbook(path: Path, options: Options) -> list[Table]:
    try:
        _check_size(path)
        # Opened by its content, since a name's ending is often wrong.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in names]
    except PasswordError as error:
        raise InputError("is protected by a password; save a copy without one") from error
    except (CalamineError, zipfile.BadZipFile) as error:
        if "Cell limit" in str(error):
            raise InputError(TOO_MANY_CELLS) from error
        raise InputError(f"is not a readable Excel workbook ({error}); save it again as xlsx") from error
    tables = [
        grid_table(f"sheet {sheet.name}, row", _rows(sheet), options) for sheet in sheets if sheet.height
    ]
    return [table for table in tables if not is_glossary(table)] or tables


def _check_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        limit = min(limits.most_unpacked(path.stat().st_size), limits.LARGEST_WORKBOOK)
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > limit:
                raise InputError(f"unpacks to over {limit // limits.MB:,} MB; save it as CSV")


def _rows(sheet: CalamineSheet) -> Iterator[GridRow]:
    """Rows by their numbers in Excel. A cell that is merged downwards holds for each of its rows."""
    first_column = sheet.start[1] if sheet.start else 0
    spans: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        if bottom > top and 0 <= left - first_column < sheet.width:
            spans.setdefault(top, []).append((left - first_column, bottom))
    carried: dict[int, tuple[Any, int]] = {}
    for index, cells in enumerate(sheet.iter_rows()):
        if carried and any(cell != "" for cell in cells):
            carried = {column: held for column, held in carried.items() if index <= held[1]}
            for column, (value, _) in carried.items():
                cells[column] = value
        for column, bottom in spans.get(index, ()):
            carried[column] = cells[column], bottom
        yield index + 1, cells
