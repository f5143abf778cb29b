import asyncio
import os
import socket
import subprocess
import sys
from urllib.request import getproxies

import httpx
import pytest
from filelock import FileLock

from topictide.orchestration.environment import configure_for_own_server
from topictide.orchestration.host import retry_when_busy
from topictide.orchestration.server import prefect_folder, shared_address, using_server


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
    configure_for_own_server(tmp_path, "s3cret")
    assert "PREFECT_API_DATABASE_CONNECTION_URL" not in environment
    assert environment["PREFECT_HOME"] == str(tmp_path)


def test_a_proxy_is_kept_for_sites_and_bypassed_for_the_server(environment, tmp_path):
    environment.update(http_proxy="http://127.0.0.1:3128", no_proxy="intranet")
    configure_for_own_server(tmp_path, "s3cret")
    assert getproxies()["http"] == "http://127.0.0.1:3128"
    assert getproxies()["no"] == "intranet,127.0.0.1"


def test_a_users_own_server_is_used_with_telemetry_off(environment, workspace):
    environment.update(PREFECT_API_URL="http://127.0.0.1:4321/api", DO_NOT_TRACK="0")
    with using_server(workspace) as server:
        assert server.process is None
        assert environment["PREFECT_API_URL"] == "http://127.0.0.1:4321/api"
        assert environment["DO_NOT_TRACK"] == "1"


def test_a_request_that_finds_the_database_busy_is_repeated():
    statuses = iter([503, 503, 201])

    async def app(scope, receive, send):
        body, status = (await receive())["body"], next(statuses)
        await send({"type": "http.response.start", "status": status})
        await send({"type": "http.response.body", "body": body})
        if status == 503:
            raise RuntimeError("database is locked")

    async def post():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(retry_when_busy(app))) as client:
            return await client.post("http://127.0.0.1/", content=b"run")

    answer = asyncio.run(post())
    assert (answer.status_code, answer.text) == (201, "run")


@pytest.mark.slow
def test_a_port_that_is_taken_is_a_clear_error(process):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = process("serve", "--port", taken.getsockname()[1], PREFECT_API_URL="")
    assert result.returncode == 2
    assert "is not free" in result.stderr


@pytest.mark.slow
def test_a_users_server_that_is_down_is_a_clear_error(process, jsonl):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/api"
        result = process("run", jsonl([{"title": "Flood"}]), PREFECT_API_URL=url)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert "no Prefect server answers" in line
    assert "hunter2" not in line


@pytest.mark.slow
def test_launching_imports_no_prefect_before_its_settings():
    code = "import sys, topictide.orchestration.launch; sys.exit('prefect' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
