from itertools import count

import pytest

from topictide.collect.files import folders
from topictide.collect.files.step import import_files
from topictide.settings.sources import Source
from topictide.step import Run
from topictide.workspace import Workspace


@pytest.fixture
def run(store, workspace, monkeypatch):
    """Import files or folders, as one run."""
    monkeypatch.setattr(folders, "QUIET_TIME", 0)
    numbers = count(1)

    def call(*paths, **options):
        sources = tuple(Source(str(path), **options) for path in paths)
        return import_files(store, Run(Workspace(workspace.folder), next(numbers), sources))

    return call


@pytest.fixture
def stored(store):
    return lambda columns: store.tuples(f"select {columns} from internal.documents order by document_id")


@pytest.fixture
def keep_days(workspace):
    return lambda days: (workspace.folder / "topictide.toml").write_text(f"keep_text_days = {days}\n")
