"""Changing a workspace by hand, between runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from topictide.describe.step import describe_topics
from topictide.discover.step import discover_topics
from topictide.report.step import write_report
from topictide.step import Run
from topictide.store.access import require_store, writing
from topictide.store.database import Store
from topictide.store.runs import last_run_id
from topictide.text.step import tokenise_documents
from topictide.track.step import track_watches
from topictide.workspace import Workspace


@contextmanager
def amending(workspace: Workspace) -> Iterator[Store]:
    """Write, then bring titles, watches and the latest report up to date with the change, and publish."""
    require_store(workspace)
    with writing(workspace) as store:
        yield store
        run = Run(workspace, last_run_id(store), ())
        # The first two have work only if a run was cut short.
        for work in (tokenise_documents, discover_topics, describe_topics, track_watches, write_report):
            work(store, run)
