import ipaddress
import os
import socket
from contextlib import nullcontext
from itertools import count

import pytest
from crawl.loopback import Site

from topictide.collect import isolation
from topictide.collect.web import batches, politeness, step
from topictide.collect.web.step import crawl_sites, store_pages
from topictide.settings.sources import Source
from topictide.step import Run
from topictide.store.access import open_store


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """A stand-in resolver. Whatever the crawler does, it can look up and reach nothing but loopback."""
    answers = {"localhost": "127.0.0.1"}
    connect = socket.socket.connect

    def resolve(host, port, *arguments, **options):
        answer = answers.get(host, host)
        address = answer() if callable(answer) else answer
        if not address.startswith("127.") or not address.replace(".", "").isdigit():
            raise socket.gaierror(socket.EAI_NONAME, "not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port or 0))]

    def connect_to_loopback(sock, address):
        assert ipaddress.ip_address(address[0]).is_loopback
        return connect(sock, address)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", connect_to_loopback)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "none.invalid")  # Or the system's own proxy settings would apply.
    return answers


@pytest.fixture(scope="session")
def parsers():
    shared = isolation.Parsers()
    yield shared
    isolation.Parsers.close(shared)


@pytest.fixture(autouse=True)
def brisk(monkeypatch, parsers):
    """Keep the parsing processes from one crawl to the next, and retry without waiting."""
    monkeypatch.setattr(parsers, "close", lambda: None)
    monkeypatch.setattr(batches, "Parsers", lambda: parsers)
    monkeypatch.setattr(batches, "GATHER_SECONDS", 0.01)
    monkeypatch.setattr(politeness, "RETRY_WAITS", (0.0, 0.0))


@pytest.fixture
def store(workspace, give_store):
    """An empty store, held without the writer's lock, which the crawl takes itself."""
    give_store(workspace)
    with open_store(workspace) as opened:
        opened.execute("pragma disable_checkpoint_on_shutdown")
        yield opened


@pytest.fixture
def serve():
    sites = []

    def start(pages=None, address="127.0.0.1", **options):
        try:
            sites.append(Site(pages or {}, address, **options))
        except OSError:
            pytest.skip(f"this system has no {address}")
        return sites[-1]

    yield start
    for site in sites:
        site.shutdown()
        site.server_close()


@pytest.fixture
def crawl(store, workspace, monkeypatch):
    """Crawl addresses or sources into the test's open store. Keywords are settings for the addresses."""
    monkeypatch.setattr(step, "locked_store", lambda workspace: nullcontext(store))
    run_ids = count(1)

    def run(*sources, **settings):
        sources = tuple(Source(each, **settings) if isinstance(each, str) else each for each in sources)
        this_run = Run(workspace, next(run_ids), sources)
        outcome = crawl_sites(this_run)
        outcome.counts.pop("articles", None)
        outcome.add(store_pages(store, this_run))
        return outcome

    return run


@pytest.fixture
def stored(store):
    """The documents, by the path of their address."""
    return lambda: {"/" + row["url"].split("/", 3)[3]: row for row in store.rows("from documents")}


@pytest.fixture
def rejects(store):
    return lambda: {"/" + row["place"].split("/", 3)[3]: row["reason"] for row in store.rows("from rejects")}


@pytest.fixture
def health(store):
    return lambda url: store.rows("from sources where location = $url", url=url)[0]
