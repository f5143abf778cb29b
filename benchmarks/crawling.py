"""Crawl the saved pages from loopback: against the usual script, again unchanged, and as 50 delayed hosts.

    python benchmarks/crawling.py [SHARED]

The hosts are 127.0.0.2 and up, which macOS lacks. No address but these is looked up or contacted.
"""

import argparse
import json
import os
import socket
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import requests

from topictide.collect.web.step import crawl_sites, store_pages
from topictide.settings.sources import Source
from topictide.step import Run
from topictide.store.access import locked_store, prepare_store
from topictide.workspace import Workspace

HOSTS, PAGES_A_HOST, DELAY = 50, 8, 1.0
LINKS_A_LIST = 20


class Site(ThreadingHTTPServer):
    """A paginated list of saved pages, and the pages."""

    def __init__(self, address: str, files: list[Path]) -> None:
        super().__init__((address, 0), Handler)
        self.url = f"http://{address}:{self.server_port}"
        self.articles = {f"/story/{100_000 + number}.html": path for number, path in enumerate(files)}
        self.lists, paths = {}, list(self.articles)
        for start in range(0, len(paths), LINKS_A_LIST):
            links = "".join(f'<li><a href="{path}">Story</a>' for path in paths[start : start + LINKS_A_LIST])
            more = (
                f'<a href="/?start={start + LINKS_A_LIST}">Next</a>' if paths[start + LINKS_A_LIST :] else ""
            )
            self.lists[f"/?start={start}" if start else "/"] = f"<ul>{links}</ul>{more}".encode()
        self.asked: Counter[str] = Counter()
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        article = self.server.articles.get(self.path)
        body = article.read_bytes() if article else self.server.lists.get(self.path)
        status = 404 if body is None else 304 if self.headers["If-None-Match"] else 200
        self.server.asked["articles" if article else "others"] += 1
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write(body if body and status == 200 else b"")

    def log_message(self, *arguments: object) -> None:
        pass


def keep_to_loopback() -> None:
    """The saved pages link to real hosts."""
    resolve = socket.getaddrinfo

    def resolve_loopback(host: str, *arguments, **options):
        if not (host.startswith("127.") and host.replace(".", "").isdigit()):
            raise socket.gaierror(f"{host} is not on loopback")
        return resolve(host, *arguments, **options)

    socket.getaddrinfo = resolve_loopback
    os.environ["no_proxy"] = "*"


@contextmanager
def crawler(sites: list[Site], delay: float) -> Iterator[Callable[[], Counter[str]]]:
    # Depth 1 leaves out the pages' own links, whose targets were not saved.
    sources = tuple(Source(site.url, depth=1, delay=delay) for site in sites)
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        with workspace.lock():
            prepare_store(workspace)

        def crawl() -> Counter[str]:
            run = Run(workspace, 1, sources)
            counts = crawl_sites(run).counts
            with locked_store(workspace) as store:
                return counts + store_pages(store, run).counts

        yield crawl


def usual_script(sites: list[Site]) -> Counter[str]:
    """requests and trafilatura, given the addresses, storing nothing."""
    import trafilatura

    pages = (requests.get(site.url + path, timeout=30).content for site in sites for path in site.articles)
    return Counter(new=sum(bool(trafilatura.bare_extraction(page, with_metadata=True)) for page in pages))


def measure(name: str, sites: list[Site], work: Callable[[], Counter[str]]) -> float:
    for site in sites:
        site.asked.clear()
    began, cpu_before = time.perf_counter(), sum(os.times()[:4])
    counts = work()
    seconds, cpu = time.perf_counter() - began, sum(os.times()[:4]) - cpu_before
    asked = sum((site.asked for site in sites), Counter())
    cells = (
        name,
        asked["articles"],
        asked["others"],
        counts["new"],
        counts["rejected"],
        f"{seconds:.1f}",
        f"{cpu:.1f}",
    )
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return seconds


def saved(folder: Path) -> list[Path]:
    lines = (folder / "truth.jsonl").read_text(encoding="utf-8").split("\n")
    return [folder / json.loads(line)["file"] for line in lines if line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    pages = parser.parse_args().shared / "pages"
    keep_to_loopback()
    sets = [saved(pages / name) for name in ("en-articles", "zh-articles", "dates")]
    sites = [Site("127.0.0.1", files) for files in sets]
    print("| Crawl | Articles fetched | Other requests | Kept | Rejected | Seconds | CPU seconds |")
    print("|---|---|---|---|---|---|---|")
    with crawler(sites, 0) as crawl:
        ours = measure("Three sites", sites, crawl)
        measure("The same again", sites, crawl)
    notes = []
    with suppress(ModuleNotFoundError):
        theirs = measure("requests and trafilatura", sites, lambda: usual_script(sites))
        notes.append(f"{theirs / ours:.1f} times as fast as requests and trafilatura.")
    files = [path for files in sets for path in files] * 2
    hosts = [Site(f"127.0.0.{2 + n}", files[n * PAGES_A_HOST :][:PAGES_A_HOST]) for n in range(HOSTS)]
    with crawler(hosts, DELAY) as crawl:
        seconds = measure(f"{HOSTS} hosts, {DELAY:g} s apart", hosts, crawl)
    floor = DELAY * (max(host.asked.total() for host in hosts) - 1)
    notes.append(
        f"{HOSTS} hosts take {seconds / floor:.2f} times what one host's delays alone take ({floor:g} s)."
    )
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
