import logging
import threading
from itertools import pairwise

import pytest
from crawl.loopback import article, feed, index, redirect, sitemap

from topictide.collect.web.politeness import delay_for
from topictide.settings.sources import Source


def gaps(*sites):
    times = sorted(request.at for site in sites for request in site.requests)
    return [later - earlier for earlier, later in pairwise(times)]


def test_robots_rules_by_longest_match_with_wildcards_also_after_a_redirect(serve, crawl, stored, health):
    site = serve()
    paths = ["/public/a", "/public/a.php", "/public/a.php5", "/secret", "/public/hop"]
    site.add_articles(*paths)
    site.pages |= {
        "/robots.txt": "\ufeffUser-agent: *\nAllow: /\n\nUser-agent: TopicTide\nDisallow: /\nAllow: /public\n"
        f"Disallow: /public/*.php$\nSitemap: {site.url}/public/map.xml",
        "/public/map.xml": sitemap(*paths),
        "/public/hop": redirect("/secret"),
    }
    assert not crawl(site.url).failures
    assert set(stored()) == {"/public/a", "/public/a.php5"}
    assert all(request.headers["User-Agent"].startswith("topictide") for request in site.requests)
    assert not {"/", "/secret", "/public/a.php"} & set(site.take_paths())
    assert health(site.url)["state"] == "ok"


@pytest.mark.parametrize(
    ("robots", "state"),
    [((503, {}, ""), "failing"), ((403, {}, ""), "ok"), (redirect("/rules"), "blocked")],
)
def test_what_the_answer_for_robots_txt_means(serve, crawl, health, robots, state):
    site = serve({"/robots.txt": robots, "/rules": "User-agent: *\nDisallow: /", "/": index("/a")})
    site.add_articles("/a")
    crawl(site.url)
    assert health(site.url)["state"] == state
    assert ("/" in site.take_paths()) == (state == "ok")


@pytest.mark.slow
def test_crawl_delay_and_retry_after_are_kept(serve, crawl, stored):
    answers = iter([(429, {"Retry-After": "1"}, ""), article("a")])
    site = serve(
        {"/robots.txt": "User-agent: *\nCrawl-delay: 0.1", "/": index("/a"), "/a": lambda _: next(answers)}
    )
    crawl(site.url)
    assert set(stored()) == {"/a"}
    assert min(gaps(site)) >= 0.1
    assert gaps(site)[-1] >= 1


def test_sources_on_one_host_share_its_pace(serve, crawl, stored):
    sites = [serve({"/rss": feed(path), path: article(path)}) for path in ("/a", "/b")]
    crawl(*(f"{site.url}/rss" for site in sites), delay=0.05)
    assert len({row["source"] for row in stored().values()}) == 2
    assert min(gaps(*sites)) >= 0.05


def test_only_loopback_goes_without_a_delay_by_default():
    urls = ["https://example.com/", "http://10.0.0.1/", "http://localhost:8/", "http://[::1]/"]
    assert [delay_for(Source(url), url) for url in urls] == [1, 1, 0, 0]


@pytest.mark.slow
def test_fifty_hosts_are_in_progress_at_once(serve, names, crawl, stored):
    everyone = threading.Barrier(50, timeout=15)

    def when_all_have_asked(handler):
        everyone.wait()
        return article(handler.headers["Host"])

    port = serve({"/a": when_all_have_asked}).server_port
    hosts = [f"site{number}.test" for number in range(50)]
    names |= dict.fromkeys(hosts, "127.0.0.1")
    assert crawl(*(f"http://{host}:{port}/a" for host in hosts), delay=0.01).counts == {"new": 50}


def test_headers_go_only_to_their_site_and_are_kept_nowhere(
    serve, crawl, store, caplog, tmp_path, monkeypatch
):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password mine")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    caplog.set_level(logging.DEBUG)
    other = serve({"/b": article("b"), "/c": article("c")})
    site = serve({"/rss": feed("/hop", "/gone", f"{other.url}/b"), "/hop": redirect(f"{other.url}/c")})
    source = Source(f"{site.url}/rss", headers={"X-Key": "sesame"})
    assert crawl(source).counts["new"] == 2
    assert {request.headers["X-Key"] for request in site.requests} == {"sesame"}
    assert not any(request.headers["X-Key"] or request.headers["Authorization"] for request in other.requests)
    tables = [store.rows(f"from internal.{name}") for name in ("sources", "frontier", "rejects", "documents")]
    assert "sesame" not in f"{tables} {caplog.text} {source}"


def test_a_proxy_in_the_environment_is_used(serve, crawl, stored, monkeypatch):
    proxy = serve({"http://gazette.test/": index("/a"), "http://gazette.test/a": article("a")})
    monkeypatch.setenv("http_proxy", proxy.url)
    crawl("http://gazette.test", delay=0)
    assert stored()["/a"]["url"] == "http://gazette.test/a"


def test_nofollow_and_the_robots_header(serve, crawl, stored):
    site = serve(
        {
            "/": index("/ours", "/theirs", "/preview", More="/more"),
            "/more": index("/hidden", head='<meta name="ROBOTS" content="NOFOLLOW">'),
            "/ours": (200, {"X-Robots-Tag": "otherbot: nofollow, topictide: noindex"}, article(1)),
            "/theirs": (200, {"X-Robots-Tag": "otherbot: nofollow, noindex"}, article(2)),
            "/preview": article(3, head='<meta name="robots" content="max-image-preview:none">'),
            "/hidden": article(4),
        }
    )
    crawl(site.url)
    assert set(stored()) == {"/theirs", "/preview"}
