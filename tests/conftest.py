import json
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings
from stories import story_rows

from topictide.store.access import open_store, prepare_store
from topictide.workspace import Workspace

os.environ["DO_NOT_TRACK"] = "1"
os.environ["PREFECT_SERVER_ANALYTICS_ENABLED"] = "false"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "工作 区")


@pytest.fixture
def store(workspace):
    """The private store of an empty workspace."""
    with workspace.lock():
        prepare_store(workspace)
        with open_store(workspace) as opened:
            yield opened


@pytest.fixture
def jsonl(tmp_path):
    def write(rows, name="rows.jsonl"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
        return path

    return write


@pytest.fixture
def cli(workspace):
    """Run a command in this process, which is quick. Errors are raised, not printed."""
    from click.testing import CliRunner

    from topictide.cli.main import topictide

    def call(*arguments):
        words = ["--workspace", str(workspace.folder), *map(str, arguments)]
        result = CliRunner().invoke(topictide, words, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return call


@pytest.fixture
def sql(cli):
    return lambda query: json.loads(cli("sql", query, "--format", "json"))


@pytest.fixture
def process(workspace):
    """Run a command as a user does, for its exit status and standard error."""

    def call(*arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "topictide", *map(str, arguments)],
            env=os.environ | {"TOPICTIDE_WORKSPACE": str(workspace.folder)} | environment,
            capture_output=True,
            encoding="utf-8",
        )

    return call


@pytest.fixture(scope="session")
def stories_copy(tmp_path_factory):
    """Where the first test that needs the stories leaves a copy of its workspace for the others."""
    return tmp_path_factory.mktemp("stories") / "workspace"


@pytest.fixture
def stories(cli, jsonl, sql, workspace, stories_copy):
    """Store the invented stories. Calling the result gives each external id's present topic."""
    path, is_new = jsonl(story_rows(), "stories.jsonl"), not workspace.folder.exists()
    if is_new and stories_copy.exists():
        shutil.copytree(stories_copy, workspace.folder)
    else:
        cli("run", "--direct", path)
        if is_new:
            shutil.copytree(workspace.folder, stories_copy)
    return lambda: {row["external_id"]: row["topic_id"] for row in sql("from documents")}
