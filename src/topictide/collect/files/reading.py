"""Reading one file into documents. Nothing here needs a workspace."""

import gzip
import logging
import zlib
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from topictide.collect.files.columns import Options, find
from topictide.collect.files.dates import FileTimes
from topictide.collect.files.formats import Format, format_of, read_tables
from topictide.collect.files.opening import DAMAGE, UNREADABLE
from topictide.collect.files.rows import FileRow, laid_out, read_rows
from topictide.collect.files.single import read_page, read_plain_text
from topictide.collect.files.tables import Table
from topictide.collect.isolation import Parsers
from topictide.collect.times import parse_time
from topictide.documents import Reject
from topictide.errors import InputError

log = logging.getLogger(__name__)

LISTED_COLUMNS = 50
LONGEST_LISTED = 80


class FileError(InputError):
    """A file that is refused whole. `reason` quotes nothing from it, so that it can be stored."""

    def __init__(self, name: str, reason: str, detail: str = "") -> None:
        super().__init__(f"{name}: {reason}{detail}")
        self.reason = reason

    def __reduce__(self) -> tuple[type[InputError], tuple[str]]:
        return InputError, (str(self),)


def read_documents(
    path: Path,
    options: Options | None = None,
    *,
    zone: ZoneInfo,
    now: datetime | None = None,
    name: str | None = None,
    must_keep: bool = True,
    parsers: Parsers | None = None,
) -> Iterator[FileRow | Reject]:
    """A file's rows in order, each as a document or a reject. A file that cannot be read raises FileError.

    `options.extra` names one more column to return, such as a label. Times far beyond `now` are dropped.
    `name` stands for the file in messages. Without `must_keep`, a missing kept column is only a warning.
    Sharing `parsers` saves starting a process for each saved page.
    """
    name, options = name or path.name, options or Options()
    try:
        kind = format_of(path, options)
        saved_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        if kind in ("page", "text"):
            with closing(Parsers()) as own:
                row = (
                    read_page(path, zone, saved_at, parsers or own)
                    if kind == "page"
                    else read_plain_text(path)
                )
            yield row
            return
        tables = _document_tables(read_tables(path, kind, options), options, name, must_keep)
        times = FileTimes(
            zone, options.date_order, lambda: _time_cells(path, kind, options), saved_at=saved_at, now=now
        )
        for table in tables:
            yield from read_rows(table, options, times, name)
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
    if times.unreadable:
        log.warning(
            "%s: rows left undated, as their time is unreadable or impossible: %s", name, times.unreadable
        )


def _document_tables(tables: list[Table], options: Options, name: str, must_keep: bool) -> list[Table]:
    """The tables that hold documents, once it is sure that they have the columns that were asked for."""
    columns = list(dict.fromkeys(column for table in tables for column in table.columns))
    found = _listed(columns)
    if not columns and all(next(table.rows, None) is None for table in tables):
        return []
    if not columns:
        raise FileError(name, "has no readable row")
    for wanted in filter(None, (*options.columns.values(), *options.keep, options.extra)):
        if find(wanted, columns):
            continue
        if must_keep or wanted not in options.keep:
            raise FileError(name, f"has no column {wanted!r}", found)
        log.warning("%s has no column %r to keep", name, wanted)
    usable = [table for table in tables if options.layout(table.columns).holds_documents]
    if not usable and DAMAGE in "".join(columns):
        raise FileError(name, UNREADABLE)
    if not usable:
        fix = "--column text=NAME (columns in topictide.toml)"
        raise FileError(name, f"has no text or title column; name one with {fix}", found)
    for table in tables:
        if table.columns and table not in usable:
            log.warning("%s: %s has no text or title column; skipped", name, table.unit.rpartition(",")[0])
    fields = options.layout(usable[0].columns).fields
    if renamed := [f"{field}={names[0]}" for field, names in sorted(fields.items()) if field != names[0]]:
        log.info("%s: reading %s", name, ", ".join(renamed))
    return usable


def _listed(columns: list[str]) -> str:
    """The columns, unless they are a row of data: an error is stored with its run."""
    if any(len(column) > LONGEST_LISTED or "。" in column or parse_time(column) for column in columns):
        return ". The first row looks like data; add a header row above it"
    return f". Columns found: {', '.join(columns[:LISTED_COLUMNS])}"


def _time_cells(path: Path, kind: Format, options: Options) -> Iterator[object]:
    for table in read_tables(path, kind, options):
        for _, row, layout in laid_out(table, options):
            if isinstance(row, dict):
                yield from map(row.get, layout.fields.get("published", ()))
