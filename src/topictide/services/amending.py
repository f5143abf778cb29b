"""Changing a workspace by hand, between runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from topictide.discover.progress import live_topics, unsettle
from topictide.pipeline import ANALYSIS
from topictide.step import Run
from topictide.store.access import reading, require_store, writing
from topictide.store.database import Store
from topictide.store.runs import last_run_id
from topictide.text.store import clear_tokens
from topictide.workspace import Workspace


@contextmanager
def amending(workspace: Workspace) -> Iterator[Store]:
    """Write, then bring titles, watches and the latest report up to date with the change, and publish."""
    require_store(workspace)
    with writing(workspace) as store:
        yield store
        run = Run(workspace, last_run_id(store), ())
        for step in ANALYSIS:
            step.work(store, run)


@dataclass(frozen=True)
class Rebuilt:
    """How many topics kept their ids, are new, and were merged into others."""

    kept: int
    new: int
    merged: int


def rebuild(workspace: Workspace) -> Rebuilt:
    """Tokenise and place every stored document again. Corrections stand."""
    with amending(workspace) as store, store.transaction():
        before = live_topics(store)
        clear_tokens(store)
        unsettle(store)
    with reading(workspace) as store:
        after = live_topics(store)
    return Rebuilt(len(before & after), len(after - before), len(before - after))
