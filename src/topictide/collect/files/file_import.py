"""Importing one file or folder. Each file is stored whole or not at all."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from zoneinfo import ZoneInfo

from topictide.collect.files.columns import Options
from topictide.collect.files.folders import digest, finished_files, list_files
from topictide.collect.files.formats import UNKNOWN, named_format
from topictide.collect.files.reading import FileError, read_documents
from topictide.collect.files.rows import FileRow
from topictide.collect.isolation import Parsers
from topictide.collect.urls import host_of
from topictide.documents import Reject
from topictide.errors import InputError
from topictide.settings.sources import Source
from topictide.step import Run
from topictide.store.database import Store
from topictide.store.documents import add_entries, add_rejects, limit_memory
from topictide.store.identity import Entry, FileEntries, page_entry
from topictide.store.imports import Import, add_imports, read_imports

log = logging.getLogger(__name__)

# Characters in a batch, with a row's fixed cost counted in. Larger means fewer statements and more memory.
BATCH_SIZE = 10_000_000
ROW_SIZE = 500
# Of a folder's bad files; `rejects` has them all.
LOGGED_REFUSALS = 10


@dataclass
class Batch:
    entries: list[Entry] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    size: int = 0

    def add(self, other: "Batch") -> None:
        self.entries += other.entries
        self.rejects += other.rejects
        self.imports += other.imports
        self.size += other.size


class FileImport:
    """Adds to `counts` what it has committed, even if it then fails."""

    def __init__(
        self, store: Store, run: Run, source: Source, counts: Counter[str], parsers: Parsers
    ) -> None:
        self.store, self.run, self.source, self.counts = store, run, source, counts
        self.root, self.parsers = Path(source.location), parsers
        self.is_folder = self.root.is_dir()
        self.options = Options(source.columns, source.keep, source.date_order)
        self.zone = ZoneInfo(source.timezone or run.workspace.settings.timezone)
        self.sender_key = run.workspace.sender_key()
        self.imported = read_imports(store) if self.is_folder else {}
        self.waiting = Batch()  # Small files share a transaction.

    def take_all(self) -> None:
        if not self.is_folder and not self.root.is_file():
            raise InputError(f"{self.root}: no such file or folder")
        paths = (
            finished_files(list_files(self.root, self.run.workspace.folder))
            if self.is_folder
            else [self.root]
        )
        errors = []
        for path in paths:
            name = _printable(path.relative_to(self.root).as_posix() if self.is_folder else path.name)
            try:
                self._take(path, name)
            except FileError as error:
                errors.append(error)
                self.waiting.rejects.append(Reject(name, error.reason))
        self._commit_waiting()
        if not paths:
            log.info("%s has no files to read", self.root)
        elif len(errors) == len(paths):
            raise errors[0]
        for refusal in errors[:LOGGED_REFUSALS]:
            log.warning("%s", refusal)

    def _take(self, path: Path, name: str) -> None:
        if self.is_folder and not named_format(path):
            raise FileError(name, UNKNOWN)
        file_digest = None
        if self.is_folder:
            with suppress(OSError):  # Reading it will say why.
                file_digest = digest(path, f"{self.options} {self.zone}")
        if file_digest in self.imported:
            self.counts["unchanged"] += self.imported[file_digest]
            return
        batches = self._batches(path, name, file_digest)
        first = next(batches)
        if first.size >= BATCH_SIZE:
            self._commit_waiting()
            limit_memory(self.store)
            self._commit(chain([first], batches))
        else:
            self.waiting.add(first)
            if self.waiting.size >= BATCH_SIZE:
                self._commit_waiting()

    def _batches(self, path: Path, name: str, file_digest: str | None) -> Iterator[Batch]:
        """Full batches, then one that is not."""
        origin = _printable(path.name)
        identities, batch, count = FileEntries(origin, self.sender_key), Batch(), 0
        now = datetime.now(UTC)
        for row in read_documents(
            path,
            self.options,
            zone=self.zone,
            now=now,
            name=name,
            must_keep=not self.is_folder,
            parsers=self.parsers,
        ):
            batch.size += ROW_SIZE
            if isinstance(row, Reject):
                batch.rejects.append(row)
            else:
                batch.entries.append(self._entry(row, identities))
                batch.size += len(row.document.text)
                count += 1
            if batch.size >= BATCH_SIZE:
                log.info("%s: %s rows so far", name, f"{count:,}")
                yield batch
                batch = Batch()
        if file_digest:
            batch.imports.append(Import(file_digest, origin, count))
        yield batch

    def _entry(self, row: FileRow, identities: FileEntries) -> Entry:
        document = row.document
        if row.is_page:
            entry = page_entry(document, identities.origin)
        else:
            entry = identities.entry(
                document, is_time_relative=row.is_time_relative, is_id_row_number=row.is_id_row_number
            )
        # After identity, which must not depend on what the source is called this time.
        document.source = document.source or self.source.name or _host(document.url)
        return entry

    def _commit_waiting(self) -> None:
        batch, self.waiting = self.waiting, Batch()
        if batch.entries or batch.rejects or batch.imports:
            self._commit(iter([batch]))

    def _commit(self, batches: Iterator[Batch]) -> None:
        counts: Counter[str] = Counter()
        run_id, source = self.run.run_id, self.source.name or _printable(self.root.name)
        with self.store.transaction():
            for batch in batches:
                counts += add_entries(self.store, batch.entries, run_id=run_id)
                counts += add_rejects(self.store, batch.rejects, run_id=run_id, source=source)
                add_imports(self.store, batch.imports, run_id=run_id)
        self.counts.update(counts)


def _host(url: str | None) -> str | None:
    try:
        return host_of(url).removeprefix("www.") or None if url else None
    except ValueError:
        return None


def _printable(name: str) -> str:
    """A file's name as text that can be stored, whatever bytes the system holds it in."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
