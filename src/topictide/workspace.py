"""The folder that holds one collection: its settings, databases and reports."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from topictide.errors import InputError
from topictide.settings import Settings, read_settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workspace:
    folder: Path

    @property
    def settings_path(self) -> Path:
        return self.folder / "topictide.toml"

    @property
    def private_folder(self) -> Path:
        return self.folder / "private"

    @property
    def store_path(self) -> Path:
        return self.private_folder / "store.duckdb"

    @property
    def published_path(self) -> Path:
        return self.folder / "topics.duckdb"

    @property
    def pending_path(self) -> Path:
        """Where the newest copy waits while Windows will not replace the published one."""
        return self.private_folder / "pending.duckdb"

    @property
    def lock_path(self) -> Path:
        return self.private_folder / "writer.lock"

    @property
    def reports_folder(self) -> Path:
        return self.folder / "reports"

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.settings_path)

    def create(self) -> None:
        """Make whatever is missing, and leave the rest alone."""
        if "?" in str(self.folder):
            raise InputError(f"DuckDB cannot work under a path with a question mark: {self.folder}")
        self.private_folder.mkdir(parents=True, exist_ok=True)
        if not self.settings_path.exists():
            self.settings_path.write_bytes(files("topictide.data").joinpath("topictide.toml").read_bytes())

    def sender_key(self) -> bytes:
        """The key that hashes authors. It is kept out of the databases, which get passed around."""
        path = self.private_folder / "sender.key"
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_bytes(secrets.token_bytes(32))
        return path.read_bytes()

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Wait to be the only writer. The system frees the lock when its holder dies."""
        import filelock  # Costs readers a tenth of a second.

        self.create()
        lock = filelock.FileLock(self.lock_path)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            log.info("Waiting for another run in %s to finish", self.folder)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
