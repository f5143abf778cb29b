"""Choosing a file's reader, by its content first and its name second."""

import re
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal

from topictide.collect.files.columns import Options
from topictide.collect.files.delimited import best_delimiter
from topictide.collect.files.json_rows import ASSIGNMENT
from topictide.collect.files.opening import BLOCK, check_unpacked_size, read_text
from topictide.collect.files.tables import Table
from topictide.errors import InputError

Format = Literal["json", "delimited", "workbook", "parquet", "html table", "page", "text"]

# Each is imported when a file needs it, because some bring large libraries with them.
READERS: dict[str, str] = {
    "json": "json_rows:read_json",
    "delimited": "delimited:read_delimited",
    "workbook": "workbooks:read_workbook",
    "html table": "workbooks:read_html_tables",
    "parquet": "frames:read_parquet",
    "frame": "frames:frame_table",
    "page": "saved_pages:read_page",
}
SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json", ".js"), "json"),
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
    if path.suffix.lower() == ".js" and not ASSIGNMENT.match(head):
        raise InputError(UNKNOWN)
    if named == "json" or JSON_START.match(head):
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


def reader(kind: str) -> Callable:
    return resolve_name(f"{__package__}.{READERS[kind]}")


def read_tables(path: Path, kind: Format, options: Options) -> list[Table]:
    return reader(kind)(path, options)
