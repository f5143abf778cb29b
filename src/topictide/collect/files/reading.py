"""Reading a file or a data frame into documents, and previewing how it is read. None needs a workspace."""

import gzip
import logging
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo

from topictide.collect.files import limits
from topictide.collect.files.cells import MARKUP, as_prose, as_text
from topictide.collect.files.columns import Layout, Options, find
from topictide.collect.files.formats import format_of, read_tables, reader
from topictide.collect.files.opening import DAMAGE, UNREADABLE, read_text
from topictide.collect.files.rows import FileTimes, laid_out, read_rows
from topictide.collect.files.tables import KEY_ROWS, Table
from topictide.collect.isolation import Parsers
from topictide.collect.times import parse_time
from topictide.documents import Document, FileRow, Reject
from topictide.errors import InputError

log = logging.getLogger(__name__)

LISTED_COLUMNS = 50
LONGEST_LISTED = 80
LONGEST_TITLE = 120
SENTENCE_ENDS = tuple(".,;:。，；：")
PREVIEW_ROWS = 5
LONGEST_PREVIEWED = 200
HIDDEN = "•••"


class FileError(InputError):
    """A file that is refused whole. `reason` quotes nothing from it, so that it can be stored."""

    def __init__(self, name: str, reason: str, detail: str = "") -> None:
        super().__init__(f"{name}: {reason}{detail}")
        self.reason = reason

    def __reduce__(self) -> tuple[type[InputError], tuple[str]]:
        return InputError, (str(self),)


@dataclass
class Preview:
    """How a file would be read. `roles` gives a column's field, or "kept"; `rows` hides authors."""

    columns: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    rows: list[dict[str, str]] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None


def read_documents(
    path: Path,
    options: Options | None = None,
    *,
    zone: ZoneInfo,
    now: datetime | None = None,
    name: str | None = None,
    must_keep: bool = True,
    parsers: Parsers | None = None,
    warn: Callable[[str], None] = log.warning,
) -> Iterator[FileRow | Reject]:
    """A file's rows in order, each as a document or a reject. A file that cannot be read raises FileError.

    `options.extra` names one more column to return, such as a label. Times far beyond `now` are dropped.
    `name` stands for the file in messages. Without `must_keep`, a missing kept column is only a warning.
    Sharing `parsers` saves starting a process for each saved page.
    """
    name, options = name or path.name, options or Options()
    with _refusing(name):
        kind = format_of(path, options)
        saved_at = datetime.fromtimestamp(path.stat().st_mtime, zone)
        if kind == "text":
            yield _read_plain_text(path)
        elif kind == "page":
            with closing(Parsers()) as own:
                row = reader(kind)(path, saved_at, parsers or own)
            yield row
        else:
            reading = _Reading(name, options, lambda: read_tables(path, kind, options), warn)
            yield from reading.rows(zone, saved_at, now, must_keep=must_keep)


def read_frame(
    data: object, options: Options | None = None, *, zone: ZoneInfo, warn: Callable[[str], None] = log.warning
) -> list[FileRow | Reject]:
    """One document or reject for each row of a pandas, Polars or Arrow table, or of a list of dicts.

    Columns and times are found as for a file. Relative times count from now.
    """
    name, now = "the table", datetime.now(UTC)
    with _refusing(name):
        table = reader("frame")(data)
        rows = list(table.rows)  # Settling the order of day and month reads them a second time.
        reading = _Reading(
            name,
            options or Options(),
            lambda: [Table(table.unit, table.columns, iter(rows), False)],
            warn,
        )
        return list(reading.rows(zone, now, now, must_keep=True))


def preview_file(path: Path, options: Options | None = None, *, zone: ZoneInfo) -> Preview:
    """How the start of a file is read. A file that would be refused gives its columns and an `error`."""
    options, preview = options or Options(), Preview()
    try:
        with _refusing(path.name):
            kind = format_of(path, options)
            if kind not in ("text", "page"):
                _preview_columns(read_tables(path, kind, options), options, preview)
        rows = read_documents(path, options, zone=zone, now=datetime.now(UTC), warn=preview.warnings.append)
        head = list(islice(rows, KEY_ROWS))
    except FileError as error:
        preview.error = str(error)
        return preview
    preview.documents = [row.document for row in head if isinstance(row, FileRow)][:PREVIEW_ROWS]
    for document in preview.documents:
        document.author = document.author and HIDDEN
    if rejects := [row for row in head if isinstance(row, Reject)]:
        preview.warnings.append(
            f"{len(rejects)} of the first {len(head)} rows will be left out. "
            f"{rejects[0].place}: {rejects[0].reason}"
        )
    return preview


def _preview_columns(tables: list[Table], options: Options, preview: Preview) -> None:
    laid = [(table, options.layout(table.columns, table.sample())) for table in tables if table.columns]
    if not laid:
        return
    table, layout = max(laid, key=lambda pair: pair[1].holds_documents)
    preview.columns = table.columns
    preview.roles = dict.fromkeys(layout.kept.values(), "kept")
    preview.roles |= {column: role for role, columns in layout.fields.items() for column in columns}
    preview.rows = [
        {
            column: HIDDEN if options.names_author(column) else as_text(row.get(column))[:LONGEST_PREVIEWED]
            for column in table.columns
        }
        for row in table.sample()[:PREVIEW_ROWS]
    ]


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    """Turn whatever makes a file unreadable into a FileError that names it."""
    try:
        yield
    except FileError:
        raise
    except InputError as error:
        raise FileError(name, str(error)) from error
    except RecursionError as error:
        raise FileError(name, "is nested too deeply") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise FileError(name, "is damaged or cut short; copy it again") from error
    except OSError as error:
        raise FileError(name, f"cannot be read: {(error.strerror or str(error)).lower()}") from error


@dataclass
class _Reading:
    """Reads the tables of one file. `open_tables` gives them from their start each time."""

    name: str
    options: Options
    open_tables: Callable[[], list[Table]]
    warn: Callable[[str], None]

    def rows(
        self, zone: ZoneInfo, saved_at: datetime, now: datetime | None, *, must_keep: bool
    ) -> Iterator[FileRow | Reject]:
        times = FileTimes(zone, self.options.date_order, self._time_cells, saved_at=saved_at, now=now)
        tables = self._document_tables(must_keep)
        for table, layout in tables:
            self._describe(layout, table.sample(), is_first=table is tables[0][0])
            yield from read_rows(table, layout, self.options, times, self.name)
        if count := times.unreadable:
            self.warn(
                f"{self.name}: rows left undated, as their time is unreadable or impossible: {count:,}; "
                f"the first is {times.first_unreadable}"
            )

    def _laid_out(self) -> list[tuple[Table, Layout]]:
        return [(table, self.options.layout(table.columns, table.sample())) for table in self.open_tables()]

    def _time_cells(self) -> Iterator[object]:
        for table, layout in self._laid_out():
            for _, row in laid_out(table, layout, self.options):
                if isinstance(row, dict):
                    yield from map(row.get, layout.fields.get("published", ()))

    def _document_tables(self, must_keep: bool) -> list[tuple[Table, Layout]]:
        """The tables that hold documents. Raises FileError if none does, or a named column is missing."""
        name, options, tables = self.name, self.options, self._laid_out()
        columns = list(dict.fromkeys(column for table, _ in tables for column in table.columns))
        if not columns and all(next(table.rows, None) is None for table, _ in tables):
            return []
        if not columns:
            raise FileError(name, "has no readable row")
        for wanted in filter(None, (*options.columns.values(), *options.keep, options.extra)):
            if find(wanted, columns):
                continue
            if must_keep or wanted not in options.keep:
                raise FileError(name, f"has no column {wanted!r}", _listed(columns))
            self.warn(f"{name} has no column {wanted!r} to keep")
        if DAMAGE in "".join(name for table, _ in tables if table.has_header for name in table.columns):
            raise FileError(name, UNREADABLE)
        usable = [pair for pair in tables if options.named_layout(pair[0].columns).holds_documents]
        # A text that was told by its values alone counts only if no table names one.
        usable = usable or [
            pair for pair in tables if pair[1].holds_documents and not _is_data(pair[0].columns)
        ]
        if not usable:
            fix = "--column text=NAME (columns in topictide.toml)"
            raise FileError(name, f"has no text or title column; name one with {fix}", _listed(columns))
        for table, layout in tables:
            if table.columns and (table, layout) not in usable:
                self.warn(f"{name}: {table.unit.rpartition(',')[0]} has no text or title column; skipped")
        return usable

    def _describe(self, layout: Layout, sample: list[dict], *, is_first: bool) -> None:
        """Say which columns are read, and warn if the rows come out undated or with no text."""
        renamed = [f"{role}={found[0]}" for role, found in sorted(layout.fields.items()) if role != found[0]]
        if renamed and is_first:
            log.info("%s: reading %s", self.name, ", ".join(renamed))
        for role, outcome in (("published", "are undated"), ("text", "have only a title")):
            cells = (row.get(column) for column in layout.fields.get(role, ()) for row in sample)
            is_found = any(isinstance(cell, list) or as_text(cell) for cell in cells)
            if sample and not is_found and role not in self.options.columns:
                noun = "time" if role == "published" else role
                self.warn(
                    f"{self.name}: no {noun} was found, so its documents {outcome}; "
                    f"if a column holds the {noun}, name it with --column {role}=NAME "
                    "(columns in topictide.toml or in Python)"
                )


def _is_data(header: list[str]) -> bool:
    return any(
        len(name) > LONGEST_LISTED
        or (name.count(" ") > 5 and not name.endswith("?"))
        or "。" in name
        or "，" in name
        or name.isdigit()
        or parse_time(name)
        for name in header
    )


def _listed(columns: list[str]) -> str:
    """The columns, unless they are a row of data: an error is stored with its run."""
    if _is_data(columns):
        return ". The first row looks like data; add a header row above it"
    return f". Columns found: {', '.join(columns[:LISTED_COLUMNS])}"


def _read_plain_text(path: Path) -> FileRow:
    """One document. A short first line that does not end like a sentence is its title."""
    text = read_text(path, limits.LONGEST_CELL + 2)
    if len(text) > limits.LONGEST_CELL:
        raise InputError(f"has over {limits.LONGEST_CELL:,} characters, too many for one document")
    if DAMAGE in text:
        raise InputError(UNREADABLE)
    title, written = "", as_text(text)
    first, _, rest = map(str.strip, written.partition("\n"))
    if rest and len(first) <= LONGEST_TITLE and not first.endswith(SENTENCE_ENDS):
        title, written = first.lstrip("# "), rest
    # Removing markup also removes line breaks, unless they are markup too.
    document = Document(
        as_prose(title), as_prose(written.replace("\n", "<br>") if MARKUP.search(written) else written)
    )
    if not document.text and not document.title:
        raise InputError("is empty")
    return FileRow(
        document, written_title=title or None, written_text=written if written != document.text else None
    )
