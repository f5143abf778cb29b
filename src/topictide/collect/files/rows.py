"""Turning the rows of a table into documents."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from topictide.collect.files import cells, limits
from topictide.collect.files.column_names import is_row_number
from topictide.collect.files.columns import Layout, Options
from topictide.collect.files.dates import FileTimes
from topictide.collect.files.opening import DAMAGE
from topictide.collect.files.tables import NamedRow, Table
from topictide.documents import Document, FileRow, Reject

# For each field but the time: the attribute of Document that it fills, and how a cell is read.
READERS: dict[str, tuple[str, Callable[[object], object]]] = {
    "id": ("external_id", cells.as_id),
    "title": ("title", cells.as_prose),
    "text": ("text", cells.as_prose),
    "url": ("url", cells.as_url),
    "source": ("source", cells.as_source),
    "keywords": ("keywords", cells.as_keywords),
    "author": ("author", cells.as_sender),
    "likes": ("likes", cells.as_count),
    "dislikes": ("dislikes", cells.as_count),
}
# Distinct keys that are remembered. It bounds the memory for rows whose keys are data, such as ids.
MOST_KEYS = 100_000

_is_row_number = lru_cache(64)(is_row_number)


def laid_out(table: Table, layout: Layout, options: Options) -> Iterator[NamedRow]:
    """The table's rows. Where rows name their own cells, a usual name that comes late extends the layout."""
    if table.has_header:
        yield from table.rows
        return
    known = set(table.columns)
    for number, row in table.rows:
        if isinstance(row, dict) and not known.issuperset(row) and len(known) < MOST_KEYS:
            added = options.named_layout(name for name in row if name not in known)
            known.update(row)
            for field, columns in added.fields.items():
                layout.fields.setdefault(field, []).extend(columns)
            layout.kept |= added.kept
        yield number, row


def read_rows(
    table: Table, layout: Layout, options: Options, times: FileTimes, file_name: str
) -> Iterator[FileRow | Reject]:
    for number, row in laid_out(table, layout, options):
        place = f"{table.unit} {number}"
        try:
            result = row if isinstance(row, str) else _file_row(row, layout, times, place)
        except RecursionError:
            result = "nested too deeply"
        yield Reject(f"{file_name}, {place}", result) if isinstance(result, str) else result


def _file_row(row: dict[str, Any], layout: Layout, times: FileTimes, place: str) -> FileRow | str:
    """The row's document, or the reason why it has none."""
    for cell in row.values():
        if type(cell) is str and len(cell) > limits.LONGEST_CELL:
            return f"a cell of over {limits.LONGEST_CELL:,} characters"
        if type(cell) is str and DAMAGE in cell:
            return "not in the encoding of the rest of the file"
    document, fields = Document(), layout.fields
    result = FileRow(document)
    for field, columns in fields.items():
        if field == "published":
            continue
        attribute, read = READERS[field]
        for column in columns:
            if (value := read(row.get(column))) or value == 0:
                setattr(document, attribute, value)
                break
    if not document.text and not document.title:
        return "no title or text"
    if "published" in fields and (stated := times.read(row, fields["published"], place)):
        document.published_at, document.has_time = stated.value, stated.has_time
        result.is_time_relative = stated.is_relative
    if layout.kept:
        kept = {name: cells.as_text(row.get(column)) for name, column in layout.kept.items()}
        document.kept = {name: text for name, text in kept.items() if text}
    if layout.extra:
        result.extra = cells.as_id(row.get(layout.extra))
    if layout.nickname:
        result.nickname = cells.as_name(row.get(layout.nickname))
    if "title" in fields:
        result.written_title = _if_cleaned(row.get(fields["title"][0]), document.title) or None
    result.written_text = _if_cleaned(row.get(layout.written_text or ""), document.text)
    result.is_id_row_number = "id" in fields and _is_row_number(fields["id"][0])
    return result


def _if_cleaned(cell: object, cleaned: str) -> str | None:
    """The cell as it was written, if that is not the cleaned text."""
    if cell is cleaned:
        return None
    written = cells.as_text(cell)
    return written if written != cleaned else None
