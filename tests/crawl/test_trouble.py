import gzip
import pickle
import re
import sys
import time

import pytest
from crawl.crashing import read_badly
from crawl.loopback import article, feed, index, redirect

from topictide.collect import limits
from topictide.collect.web import visit
from topictide.collect.web.scheduling import PROBES, TRIALS
from topictide.collect.web.step import crawl_sites, store_pages
from topictide.settings.sources import Source
from topictide.step import Run

OK = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n"


def calendar(handler):
    if not (month := re.fullmatch(r"/calendar/(\d+)(/\d+)?", handler.path)):
        return 404, {}, ""
    days = {f"d{day}": f"/calendar/{month[1]}/{day}" for day in range(1, 29)}
    return index(**days, Next=f"/calendar/{int(month[1]) + 1}")


@pytest.mark.slow
def test_a_slow_site_a_failing_one_a_dead_one_and_a_trap_do_not_stop_the_others(serve, crawl, health):
    def slowly(handler):
        time.sleep(0.2)
        return article(handler.path)

    paths = [f"/story/{number}" for number in range(40)]
    good = serve({"/": index(*paths)})
    good.add_articles(*paths)
    slow = serve({"/": index(*paths[:5])} | dict.fromkeys(paths, slowly))
    failing = serve({"/": index(*paths)} | dict.fromkeys(paths, (500, {}, "")))
    trap = serve({"/": index("/a", Calendar="/calendar/1"), "/a": article("a"), "*": calendar})
    dead = serve()
    dead.shutdown()
    dead.server_close()
    sites = good, slow, failing, trap, dead
    outcome = crawl(*(site.url for site in sites))
    assert list(outcome.failures) == [dead.url]
    assert [health(site.url)["state"] for site in sites] == ["ok", "ok", "empty", "ok", "failing"]
    assert health(dead.url)["detail"] == "the connection was refused"
    assert health(good.url)["document_count"] == 40
    assert health(slow.url)["document_count"] == 5
    assert len(failing.take_paths()) < 20
    assert len(trap.take_paths()) < 3 * TRIALS
    crawl(trap.url)
    assert len(trap.take_paths()) <= 1 + 2 * PROBES


def test_a_source_that_is_out_of_time_leaves_the_rest_for_later(serve, crawl, health):
    site = serve({"/rss": feed("/a", "/b"), "/a": article("a"), "/b": article("b")})
    assert not crawl(f"{site.url}/rss", max_minutes=0.0001, delay=0.05).counts
    assert health(f"{site.url}/rss")["waiting_count"] == 2
    assert crawl(f"{site.url}/rss").counts == {"new": 2}


@pytest.mark.slow
def test_a_page_is_bounded_in_size_time_and_redirects(serve, crawl, stored, rejects, monkeypatch):
    monkeypatch.setattr(limits, "RESPONSE_SECONDS", 1.0)
    bomb = gzip.compress(bytes(limits.MEGABYTE)) * 2000
    pages = {
        "/endless": lambda handler: handler.pour(OK + b"\r\n", bytes(1 << 20)),
        "/drip": lambda handler: handler.pour(OK + b"\r\n", b"x", 0.05),
        "/dripping-header": lambda handler: handler.pour(OK + b"X: ", b"x", 0.05),
        "/bomb": (200, {"Content-Encoding": "gzip"}, bomb),
        "/bomb.gz": gzip.compress(bytes(limits.LARGEST_SITEMAP + 1), 1),
        "/loop": redirect("/loop"),
        "/on": redirect("/onx"),
        "/file": redirect("file:///nowhere"),
        "/bad-address": redirect("http://[bad"),
        "/wordy": lambda handler: handler.pour(b"HTTP/1.0 302 x\r\nLocation: /a\r\n\r\n", b"x" * 9999),
    }
    site = serve(pages | {"/rss": feed(*pages), "/a": article("a"), "/robots.txt": ""})
    site.pages["*"] = lambda handler: redirect(handler.path + "x")
    crawl(f"{site.url}/rss")
    assert set(stored()) == {"/a"}
    assert rejects() == {
        **dict.fromkeys(["/endless", "/bomb"], "larger than 10 MB"),
        "/bomb.gz": "larger than 50 MB",
        **dict.fromkeys(["/drip", "/dripping-header"], "too slow to answer"),
        **dict.fromkeys(["/loop", "/on"], "it redirects in a loop, or too many times"),
        **dict.fromkeys(["/file", "/bad-address"], "it redirects to something that is not a web address"),
    }


@pytest.mark.slow
def test_a_page_that_crashes_or_hangs_its_parser_costs_that_page(serve, crawl, stored, rejects, monkeypatch):
    monkeypatch.setattr(visit, "read", read_badly)
    monkeypatch.setattr(limits, "PARSE_SECONDS", 1.5)
    paths = ["/a", "/crash", "/b", "/hang", "/raise", "/c"]
    site = serve({"/": index(*paths)})
    site.add_articles(*paths)
    crawl(site.url)
    assert set(stored()) == {"/a", "/b", "/c"}
    assert set(rejects()) == {"/crash", "/hang", "/raise"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_so_does_one_that_takes_too_much_memory(serve, crawl, stored, rejects, monkeypatch):
    monkeypatch.setattr(visit, "read", read_badly)
    site = serve({"/": index("/bloat", "/a")})
    site.add_articles("/bloat", "/a")
    crawl(site.url)
    assert (set(stored()), rejects()) == ({"/a"}, {"/bloat": "it took too much memory to parse"})


def test_batches_and_results_survive_the_trip_to_a_cluster(serve, crawl, store, workspace, stored, rejects):
    def spread(function, items):
        for item in items:
            call, argument = pickle.loads(pickle.dumps((function, item)))
            rounds.append(argument)
            yield pickle.loads(pickle.dumps(call(argument)))

    rounds = []
    workspace.settings_path.write_text('dask_scheduler = "tcp://127.0.0.1:1"')
    sites = [serve({"/rss": feed(path, "/gone"), path: article(path)}) for path in ("/a", "/b")]
    sources = tuple(Source(f"{site.url}/rss") for site in sites)
    run = Run(type(workspace)(workspace.folder), 1, sources, spread)
    crawl_sites(run)
    store_pages(store, run)
    assert [len(batches) for batches in rounds] == [2, 2]
    assert set(stored()) == {"/a", "/b"}
    assert rejects() == {"/gone": "HTTP 404"}
