import os
import socket
import subprocess
import sys
from urllib.request import getproxies

import pytest
from filelock import FileLock

from topictide.orchestration.access import prefect_folder, shared_address, using_server
from topictide.orchestration.environment import configure_for_own_server
from topictide.orchestration.guard import is_local


@pytest.fixture
def environment():
    before = dict(os.environ)
    yield os.environ
    os.environ.clear()
    os.environ.update(before)


def test_a_port_is_trusted_only_while_its_lock_is_held(workspace):
    folder = prefect_folder(workspace)
    with FileLock(folder / "port-4321.lock"):
        assert shared_address(folder) == "http://127.0.0.1:4321"
    (folder / "port-4321.lock").touch()  # As a crash or a copy leaves it.
    assert shared_address(folder) is None


def test_settings_for_another_prefect_do_not_reach_the_workspaces_server(environment, tmp_path):
    environment.update(
        PREFECT_API_DATABASE_CONNECTION_URL="sqlite+aiosqlite:///theirs.db", PREFECT_HOME="theirs"
    )
    configure_for_own_server(tmp_path)
    assert "PREFECT_API_DATABASE_CONNECTION_URL" not in environment
    assert environment["PREFECT_HOME"] == str(tmp_path)


def test_a_proxy_is_kept_for_sites_and_bypassed_for_the_server(environment, tmp_path):
    environment.update(http_proxy="http://127.0.0.1:3128", no_proxy="intranet")
    configure_for_own_server(tmp_path)
    assert getproxies()["http"] == "http://127.0.0.1:3128"
    assert getproxies()["no"] == "intranet,127.0.0.1"


def test_a_users_own_server_is_used_with_telemetry_off(environment, workspace):
    environment.update(PREFECT_API_URL="http://127.0.0.1:4321/api", DO_NOT_TRACK="0")
    with using_server(workspace) as server:
        assert server.process is None
        assert environment["PREFECT_API_URL"] == "http://127.0.0.1:4321/api"
        assert environment["DO_NOT_TRACK"] == "1"


@pytest.mark.parametrize(
    ("host", "origin", "allowed"),
    [
        ("127.0.0.1:4200", None, True),
        ("localhost:9000", "http://localhost:9000", True),
        ("127.0.0.1:4200", "https://news.example", False),
        ("127.0.0.1:4200", "http://127.0.0.1:8000", False),
        ("127.0.0.1:4200", "null", False),
        ("news.example:4200", "http://news.example:4200", False),
    ],
)
def test_only_the_uis_own_pages_may_call(host, origin, allowed):
    assert is_local(host, origin) == allowed


def test_a_port_that_is_taken_is_a_clear_error(process):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = process("serve", "--port", taken.getsockname()[1], PREFECT_API_URL="")
    assert result.returncode == 2
    assert "is not free" in result.stderr


def test_a_users_server_that_is_down_is_a_clear_error(process, jsonl):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/api"
        result = process("run", jsonl([{"title": "Flood"}]), PREFECT_API_URL=url)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert "no Prefect server answers" in line
    assert "hunter2" not in line


def test_launching_imports_no_prefect_before_its_settings():
    code = "import sys, topictide.flows.launch; sys.exit('prefect' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
