"""From a table's rows to documents."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from topictide.collect.files import cells, limits
from topictide.collect.files.column_names import ROW_NUMBERS
from topictide.collect.files.columns import Layout, Options, plain
from topictide.collect.files.dates import FileTimes
from topictide.collect.files.opening import DAMAGE
from topictide.collect.files.tables import Table
from topictide.collect.urls import normalise_url
from topictide.documents import Document, Reject


@dataclass(slots=True)
class FileRow:
    """A document, with what its file says about how to recognise it again."""

    document: Document
    extra: str | None = None  # The cell of the extra column that was asked for.
    is_page: bool = False  # A saved page that states its address.
    is_time_relative: bool = False
    is_id_row_number: bool = False


def _url(value: object) -> str | None:
    url = cells.as_name(value)
    return url and (normalise_url(url) or url)


# For the fields that take one column as it is: where each goes, and how it is read.
PLAIN_FIELDS: dict[str, tuple[str, Callable[[object], object]]] = {
    "id": ("external_id", cells.as_id),
    "title": ("title", cells.as_text),
    "text": ("text", cells.as_body),
    "url": ("url", _url),
    "source": ("source", cells.as_name),
    "keywords": ("keywords", cells.as_keywords),
    "author": ("author", lambda value: cells.as_name(value, cells.NO_AUTHOR)),
    "likes": ("likes", cells.as_count),
    "dislikes": ("dislikes", cells.as_count),
}
_plain = lru_cache(64)(plain)


def laid_out(table: Table, options: Options) -> Iterator[tuple[int, dict[str, Any] | str, Layout]]:
    """Each row with its layout. Without a header, every row may have keys of its own."""
    layout_of = lru_cache(256)(options.layout)
    layout = options.layout(table.columns)
    for number, row in table.rows:
        yield number, row, layout if table.has_header or isinstance(row, str) else layout_of(tuple(row))


def read_rows(table: Table, options: Options, times: FileTimes, file_name: str) -> Iterator[FileRow | Reject]:
    for number, row, layout in laid_out(table, options):
        place = f"{table.unit} {number}"
        try:
            result = row if isinstance(row, str) else _file_row(row, layout, times, place)
        except RecursionError:
            result = "nested too deeply"
        yield Reject(f"{file_name}, {place}", result) if isinstance(result, str) else result


def _file_row(row: dict[str, Any], layout: Layout, times: FileTimes, place: str) -> FileRow | str:
    for cell in row.values():
        if type(cell) is str and len(cell) > limits.LONGEST_CELL:
            return f"a cell of over {limits.LONGEST_CELL:,} characters"
        if type(cell) is str and DAMAGE in cell:
            return "not in the encoding of the rest of the file"
    document, fields = Document(), layout.fields
    for field, columns in fields.items():
        if field in PLAIN_FIELDS:
            attribute, read = PLAIN_FIELDS[field]
            setattr(document, attribute, read(row.get(columns[0])))
    if not document.text and not document.title:
        return "no title or text"
    if layout.kept:
        kept = {name: cells.as_text(row.get(column)) for name, column in layout.kept.items()}
        document.kept = {name: text for name, text in kept.items() if text}
    result = FileRow(document, cells.as_id(row.get(layout.extra)) if layout.extra else None)
    result.is_id_row_number = "id" in fields and _plain(fields["id"][0]) in ROW_NUMBERS
    if stated := times.read({column: row.get(column) for column in fields.get("published", ())}, place):
        document.published_at, document.has_time = stated.value, stated.has_time
        result.is_time_relative = stated.is_relative
    return result
