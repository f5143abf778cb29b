"""A real cluster on loopback, whose workers are processes with no workspace."""

import json
import logging
import socket

import psutil
import pytest

from topictide.errors import TopictideError
from topictide.orchestration import cluster as spreading
from topictide.pipeline import run_pipeline
from topictide.settings.sources import Source
from topictide.store.access import reading
from topictide.workspace import Workspace

distributed = pytest.importorskip("distributed")

CONTENTS = """
    select url, title, text, published_at, topic_id, duplicate_of,
        (select list((term, weight) order by term) from tokens t where t.document_id = d.document_id)
    from documents d
    order by document_id
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        local_directory=tmp_path_factory.mktemp("dask"),
        silence_logs=logging.CRITICAL,
    ) as running:
        yield running


class Saboteur(distributed.SchedulerPlugin):
    """Kills the worker that is given the first task, and counts the tasks that finish."""

    name = "saboteur"

    def __init__(self, cluster):
        self.cluster, self.killed, self.finished = cluster, None, 0

    def transition(self, key, start, finish, *arguments, **details):
        self.finished += finish == "memory"
        if finish == "processing" and not self.killed:
            address = self.cluster.scheduler.tasks[key].processing_on.address
            [self.killed] = [n.pid for n in self.cluster.workers.values() if n.worker_address == address]
            psutil.Process(self.killed).kill()


def contents(workspace):
    with reading(workspace) as store:
        return store.rows(CONTENTS)


@pytest.mark.slow
def test_a_flow_run_on_a_cluster_equals_a_local_run_though_a_worker_is_killed(cluster, site, start, tmp_path):
    local, spread = Workspace(tmp_path / "local"), Workspace(tmp_path / "spread")
    run_pipeline(local, [Source(site.url, delay=0)])
    spread.create()
    spread.settings_path.write_text(
        f"dask_scheduler = {json.dumps(cluster.scheduler_address)}\n"
        f"[[sources]]\nlocation = {json.dumps(site.url)}\ndelay = 0"
    )
    saboteur = Saboteur(cluster)
    cluster.scheduler.add_plugin(saboteur)

    command = start(spread, "run")
    assert command.finish() == 0, command.stderr
    assert saboteur.killed
    assert saboteur.finished >= 2  # Crawling and tokenising, at the least.
    assert len(contents(spread)) > 80
    assert contents(spread) == contents(local)


@pytest.mark.slow
def test_a_scheduler_that_is_down_is_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path))
    monkeypatch.setattr(spreading, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(TopictideError, match="no Dask worker answers"), spreading.spreading(address):
            pass
