import time
from datetime import UTC, datetime, timedelta

import pytest
from crawl.loopback import article, feed, index, prose, sitemap

from topictide.collect.web import crawl as crawling
from topictide.collect.web import store as tables
from topictide.collect.web.health import CrawlStats, Health, assess


def test_an_unchanged_site_costs_only_its_indexes_and_a_new_article_only_itself(serve, crawl):
    site = serve(
        {
            "/": index("/a", RSS="/rss.xml", World="/world"),
            "/rss.xml": feed("/b"),
            "/world": index("/c", Next="/world?page=2"),
            "/world?page=2": index("/d"),
        }
    )
    site.add_articles("/a", "/b", "/c", "/d", "/e")
    assert crawl(site.url).counts["new"] == 4
    site.take_paths()
    assert not crawl(site.url).counts.total()
    assert {request.status for request in site.requests if request.path != "/robots.txt"} == {304}
    site.take_paths()
    crawl(site.url)
    assert site.take_paths() == ["/", "/rss.xml", "/world"]
    site.pages |= {"/world": index("/e", Next="/world?page=2"), "/world?page=2": index("/c", "/d")}
    assert crawl(site.url).counts == {"new": 1}
    assert set(site.take_paths()) == {"/", "/rss.xml", "/world", "/world?page=2", "/e"}


def test_a_list_is_read_again_as_far_as_it_has_news_and_no_further(serve, crawl, stored):
    def publish(*stories):
        site.add_articles(*stories)
        site.pages["/rss.xml"] = feed(*stories[:2])
        for page in range(5):
            links = stories[2 * page : 2 * page + 2]
            site.pages[f"/all/{page}"] = index(*links, Latest=stories[0], Next=f"/all/{page + 1}")

    site = serve({"/": index(RSS="/rss.xml", All="/all/0")})
    old = [f"/old{number}" for number in range(7)]
    publish(*old)
    crawl(site.url)
    site.take_paths()
    publish("/x", "/y", "/z", *old)
    assert crawl(site.url).counts["new"] == 3
    assert [path for path in site.take_paths() if "all" in path] == ["/all/0", "/all/1", "/all/2"]


def test_an_article_that_its_sitemap_says_has_changed_updates_its_document(serve, crawl, stored):
    site = serve({"/map": sitemap(("/a", "<lastmod>2024-03-05</lastmod>"), "/b")})
    site.add_articles("/a", "/b")
    crawl(f"{site.url}/map")
    before = stored()["/a"]
    site.pages["/map"] = sitemap(("/a", "<lastmod>2024-03-06</lastmod>"), "/b")
    site.add_articles("/a", body=prose("corrected"))
    assert crawl(f"{site.url}/map").counts == {"updated": 1}
    assert stored()["/a"]["document_id"] == before["document_id"]
    assert stored()["/a"]["text"] != before["text"]


@pytest.mark.slow
def test_an_edit_that_no_list_announces_is_found_by_a_few_checks(serve, crawl, store, stored):
    site = serve({"/": index("/a", "/b", "/c")})
    site.add_articles("/a", "/b", "/c")
    crawl(site.url)
    whole = stored()["/b"]["text"]
    site.add_articles("/a", body=prose("corrected"))
    site.add_articles("/b", body="<p>This story is now in our archive, which is open to patrons.</p>")
    del site.pages["/c"]
    assert crawl(site.url).counts == {"updated": 1}
    assert stored()["/b"]["text"] == whole
    site.take_paths()
    for _ in range(5):
        store.execute("update internal.frontier set visited = visited - 86400")
        assert not crawl(site.url).counts.total()
    assert site.take_paths().count("/a") == 3


def test_news_comes_before_the_archive_and_only_news_is_dated_by_being_found(serve, crawl, stored, health):
    archive = [(f"/old/{day}", f"<lastmod>2020-01-{day:02}</lastmod>") for day in range(1, 9)]
    site = serve({"/": index("/first", "/second"), "/sitemap.xml": sitemap(*archive, "/undated")})
    site.add_articles("/first", "/second", "/today", "/undated", *(path for path, _ in archive), time=None)
    crawl(site.url, max_pages=3)
    assert set(stored()) == {"/first"}
    assert health(site.url)["waiting_count"] == 10
    site.pages["/"] = index("/today", "/first")
    crawl(site.url, max_pages=5)
    assert set(stored()) == {"/first", "/today", "/second", "/old/8"}
    crawl(site.url)
    assert health(site.url)["document_count"] == 12
    assert [path for path, row in stored().items() if row["counted_at"]] == ["/today"]


def test_an_interrupted_crawl_resumes_and_is_still_the_first(serve, crawl, store, stored, monkeypatch):
    paths = [f"/a{number}" for number in range(6)]
    site = serve({"/": index(*paths)})
    site.add_articles(*paths, time=None)
    monkeypatch.setattr(crawling, "BATCH_PAGES", 2)
    write = tables.write_health

    def write_until_interrupted(*arguments):
        if store.value("select count(*) from internal.fetched_pages") > 2:
            raise KeyboardInterrupt
        write(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tables, "write_health", write_until_interrupted)
        crawl(site.url)
    assert not stored()
    site.take_paths()
    assert crawl(site.url).counts == {"new": 6}
    assert site.take_paths() == ["/", *paths[2:]]
    assert not any(row["counted_at"] for row in stored().values())


@pytest.mark.slow
def test_a_failed_page_is_retried_in_later_runs_but_not_for_ever(serve, crawl, stored, rejects):
    site = serve(
        {"/": index("/flaky", "/broken", "/dead"), "/flaky": (503, {}, ""), "/broken": (403, {}, "")}
    )
    crawl(site.url)
    assert rejects() == {"/flaky": "HTTP 503", "/broken": "HTTP 403", "/dead": "HTTP 404"}
    site.add_articles("/flaky")
    for _ in range(5):
        crawl(site.url)
    assert set(stored()) == {"/flaky"}
    asked = site.take_paths()
    assert [asked.count(path) for path in ("/flaky", "/broken", "/dead")] == [5, 5, 1]


def test_new_selectors_clean_the_stored_articles_again(serve, crawl, stored):
    site = serve({"/": index("/a"), "/a": article("a", after="<b>The real headline</b>")})
    crawl(site.url)
    crawl(site.url, selectors={"title": "b"})
    assert stored()["/a"]["title"] == "The real headline"


def test_a_source_is_the_same_however_its_address_is_spelt(serve, crawl, store):
    site = serve({"/": index("/a"), "/a": article("a")})
    crawl(site.url)
    crawl(f"{site.url}/", f"{site.url}/#top")
    assert [request.status for request in site.requests if request.path == "/a"] == [200, 304]
    assert store.value("select list(location) from sources") == [f"{site.url}/"]


def test_a_long_pause_is_kept_across_runs(serve, crawl, store, stored, health):
    site = serve({"/": index("/a", "/b"), "/a": (429, {"Retry-After": "3600"}, "")})
    crawl(site.url)
    assert site.take_paths()[-1] == "/a"
    site.add_articles("/a", "/b")
    assert "pause" in str(crawl(site.url).failures[site.url])
    assert not site.requests
    store.execute("update internal.host_pauses set ready = $now", now=time.time())
    crawl(site.url)
    assert health(site.url)["state"] == "ok" and health(site.url)["last_failed_at"]
    assert set(stored()) == {"/a", "/b"}


@pytest.mark.slow
def test_a_site_that_needs_javascript_or_stops_giving_articles_says_so(serve, crawl, health):
    shell = '<title>App</title><div id="app"></div><script src="/app.js"></script>'
    app, site = serve({"/": shell}), serve({"/": index("/a"), "/a": article("a")})
    crawl(app.url, site.url)
    assert health(site.url)["state"] == "ok"
    site.pages |= {"/": index(*"bcdef"), "*": "<title>Sign in</title><input type=password>"}
    for _ in range(2):
        crawl(app.url, site.url)
        assert [health(each.url)["state"] for each in (app, site)] == ["needs_javascript", "stalled"]


def test_silence_is_judged_by_what_is_usual_for_the_source():
    now = datetime(2024, 3, 20, tzinfo=UTC)

    def state(usual_gap):
        before = Health("x", "x", "ok", last_article_at=now - timedelta(days=5), longest_gap_days=usual_gap)
        return assess(before, CrawlStats(answered=1), now).state

    assert (state(0.5), state(7)) == ("stalled", "ok")
