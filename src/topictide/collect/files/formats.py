"""Which reader a file needs. Its content counts for more than its name."""

import re
from pathlib import Path
from typing import Literal

import turbohtml

from topictide.collect.files import limits
from topictide.collect.files.columns import Options
from topictide.collect.files.delimited import best_delimiter, read_delimited
from topictide.collect.files.json_rows import read_json
from topictide.collect.files.opening import BLOCK, check_unpacked_size, read_text
from topictide.collect.files.tables import Table, grid_table
from topictide.errors import InputError

Format = Literal["json lines", "json", "delimited", "workbook", "parquet", "html table", "page", "text"]

SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".jsonl", ".ndjson"), "json lines"),
    ".json": "json",
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls"), "workbook"),
    ".parquet": "parquet",
    **dict.fromkeys((".html", ".htm", ".shtml", ".xhtml"), "page"),
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
}
SIGNATURES: dict[bytes, Format] = {b"PK\3\4": "workbook", b"\xd0\xcf\x11\xe0": "workbook", b"PAR1": "parquet"}
# Lines of a text file in which a header makes it a table. Further down, it is more likely prose.
TEXT_HEADER_LINES = 5
JSON_START = re.compile(r'(\[\s*)?\{\s*"')
UNKNOWN = (
    "is not in a format that topictide reads: JSON Lines, JSON, CSV, TSV, xlsx, xls, Parquet, HTML or text"
)


def named_format(path: Path) -> Format | None:
    return SUFFIXES.get(Path(path.name.lower().removesuffix(".gz")).suffix)


def format_of(path: Path, options: Options) -> Format:
    named = named_format(path)
    with path.open("rb") as file:
        signature = file.read(4)
    if signature in SIGNATURES and (named or signature == b"PAR1"):
        return SIGNATURES[signature]
    if not signature:
        raise InputError("is empty")
    check_unpacked_size(path)
    if named == "page":
        return named
    try:
        head = read_text(path, BLOCK).lstrip()
    except InputError as error:
        raise (error if named else InputError(UNKNOWN)) from None
    if named in ("json lines", "json"):
        return named
    if JSON_START.match(head):
        return "json"
    # Many office systems export an HTML table, or tab-separated text, under the name .xls.
    if named == "workbook" and head.startswith("<"):
        return "html table"
    if named in ("workbook", "delimited") or _has_header(head, options):
        return "delimited"
    if named != "text":
        raise InputError(UNKNOWN)
    return named


def _has_header(head: str, options: Options) -> bool:
    lines = [line.strip() for line in head.split("\n", TEXT_HEADER_LINES)[:TEXT_HEADER_LINES]]
    delimiter, fields = best_delimiter(lines, options)
    return (fields >= 2 and delimiter != "，") or (fields == 1 and delimiter == "\t" and "\t" in lines[0])


def read_tables(path: Path, kind: Format, options: Options) -> list[Table]:
    if kind == "workbook":
        from topictide.collect.files.workbooks import read_workbook

        return read_workbook(path, options)
    if kind == "parquet":
        from topictide.collect.files.parquet import read_parquet

        return [read_parquet(path)]
    if kind == "html table":
        return _html_tables(path, options)
    if kind == "delimited":
        return [read_delimited(path, options)]
    return [read_json(path, options, is_named_lines=kind == "json lines")]


def _html_tables(path: Path, options: Options) -> list[Table]:
    html = read_text(path, limits.LONGEST_VALUE)
    try:
        grids = turbohtml.parse(html).tables() if len(html) < limits.LONGEST_VALUE - 1 else []
    except ValueError:  # Spans or nesting that would multiply the cells.
        grids = []
    if not any(grids):
        raise InputError("is markup, not a workbook; open it in Excel and save it as xlsx")
    return [grid_table(f"table {n}, row", enumerate(grid, 1), options) for n, grid in enumerate(grids, 1)]
