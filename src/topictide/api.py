"""Discovery from Python: documents in, topics out, with no workspace and no Prefect.

It takes the steps of a run on a database in memory, so it finds the topics that a run would.
"""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Self

import msgspec

from topictide.describe.step import describe_topics
from topictide.discover.corrections import live_topic
from topictide.discover.step import discover_topics
from topictide.documents import Document
from topictide.errors import InputError
from topictide.settings import Settings
from topictide.step import Run
from topictide.store import listing
from topictide.store.access import connect
from topictide.store.documents import add_documents
from topictide.store.migrations import upgrade
from topictide.text.step import tokenise_documents
from topictide.workspace import Workspace

__all__ = ["Discovery", "Document", "Topic"]


@dataclass(frozen=True)
class Topic:
    topic_id: int
    title: str | None
    keywords: list[str]
    summary: str | None
    first_at: datetime | None
    last_at: datetime | None
    documents: list[int]  # Positions among all that were added, from 0.


@dataclass(frozen=True)
class _SettingsAlone(Workspace):
    """What the steps ask of a workspace when their store is already open."""

    settings: Settings = Settings()  # noqa: RUF009


class Discovery:
    """Finds the topics of documents that arrive in batches. Takes the settings of topictide.toml.

    >>> with Discovery() as discovery:
    ...     discovery.add(["Ferry sinks off Port Ellis", "Chess final ends in a draw"])
    ...     discovery.add(["Port Ellis ferry sinks in storm"])
    [1, 2]
    [1]
    """

    def __init__(self, **settings: object) -> None:
        try:
            self._settings = msgspec.convert(settings, Settings)
        except msgspec.ValidationError as error:
            raise InputError(f"settings: {error}") from error
        self._open = ExitStack()
        self._store = self._open.enter_context(
            connect(Path(":memory:"), self._settings.timezone, read_only=False)
        )
        upgrade(self._store, self._settings.timezone)
        self._added = self._batches = 0

    def add(self, documents: Iterable[Document | str]) -> list[int]:
        """Place a batch, and give the topic id of each of its documents. A string is a document's text."""
        if isinstance(documents, str):
            raise InputError("add takes a list of documents, not one string")
        first = self._added
        read = [self._read(one) for one in documents]
        with self._store.transaction():
            add_documents(self._store, read, run_id=self._batches + 1)
        self._added += len(read)
        self._batches += 1
        return self.topic_ids()[first:]

    def topic_ids(self) -> list[int]:
        """The present topic of every document, in the order in which they were added."""
        self._catch_up()
        return listing.read_places(self._store)["topic_id"].to_pylist()

    def originals(self) -> list[int | None]:
        """For every document, the position of the one that it reprints, or None."""
        self._catch_up()
        return listing.read_places(self._store)["original"].to_pylist()

    def topics(self) -> list[Topic]:
        """The present topics, largest first. Those that changed are described now."""
        describe_topics(self._store, self._catch_up())
        return [Topic(**row) for row in listing.read_topics(self._store)]

    def resolve(self, topic_id: int) -> int:
        """The present id of a topic that was given earlier, and may since have been merged."""
        return live_topic(self._store, topic_id)

    def close(self) -> None:
        self._open.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self, given: Document | str) -> Document:
        if isinstance(given, str):
            return Document(text=given)
        if not isinstance(given, Document):
            raise InputError(f"a document is a Document or a string, not {type(given).__name__}")
        at = given.published_at
        zoned = at and at.replace(tzinfo=at.tzinfo or self._settings.zone)
        return replace(given, title=given.title or "", text=given.text or "", published_at=zoned)

    def _catch_up(self) -> Run:
        # Worker processes would run again any script that lacks a __main__ guard.
        run = Run(_SettingsAlone(Path(), self._settings), self._batches, (), spread=map)
        tokenise_documents(self._store, run)
        discover_topics(self._store, run)
        return run
