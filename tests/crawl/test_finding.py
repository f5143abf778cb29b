import gzip
import json

from crawl.loopback import article, feed, headline, index, prose, redirect, sitemap

FEED_TAG = '<link rel="alternate" type="application/rss+xml" href="/latest">'


def test_a_home_page_leads_to_feeds_sitemaps_sections_and_their_later_pages(serve, crawl, stored, rejects):
    site = serve()
    site.pages |= {
        "/robots.txt": f"Sitemap: {site.url}/maps.xml",
        "/": index(
            "/a/home?utm_source=x#top", head=FEED_TAG, Sport="/sport", Logo="/logo.png", Out="/logout"
        ),
        "/latest": feed("/a/feed", "/a/home"),
        "/maps.xml": sitemap("/map.xml.gz", tag="sitemap"),
        "/map.xml.gz": gzip.compress(sitemap("/a/map", "/sport/").encode()),
        "/sport": redirect("/sport/"),
        "/sport/": index("one.html", 下一页="index_1.html"),
        "/sport/index_1.html": index("two.html", **{"1": "./", "3": "index_2.html"}),
        "/sport/index_2.html": index("three.html", head='<base href="/other/">'),
    }
    paths = ["/a/home", "/a/feed", "/a/map", "/sport/one.html", "/sport/two.html", "/other/three.html"]
    site.add_articles(*paths)
    assert crawl(site.url).counts["new"] == 6
    assert set(stored()) == set(paths)
    assert stored()["/a/map"]["title"] == headline("/a/map")
    assert not rejects()
    asked = site.take_paths()
    assert all(asked.count(path) == 1 for path in paths)
    assert not {"/logo.png", "/logout"} & set(asked)


def test_a_meta_refresh_or_a_script_redirects(serve, crawl, stored):
    site = serve(
        {
            "/": '<meta http-equiv="Refresh" content="0; URL=gate/">',
            "/gate/": "<script>window.location.href = '../zh/';</script>",
            "/zh/": index("a", head='<meta http-equiv="refresh" content="5">'),
        }
    )
    site.add_articles("/zh/a")
    crawl(site.url)
    assert set(stored()) == {"/zh/a"}


def test_a_split_article_is_one_document_from_whichever_part_is_found(serve, crawl, stored):
    def part(number, pager):
        return article("x", body=f"<p>This is part {number} of it.</p>{prose(number)}", after=index(**pager))

    site = serve(
        {
            "/": index("/t5_2.html", "/t5.html", "/p?id=7"),
            "/t5.html": part(1, {"下一页": "t5_1.html", "3": "t5_2.html"}),
            "/t5_1.html": part(2, {"1": "t5.html", "下一页": "t5_2.html"}),
            "/t5_2.html": part(3, {"1": "t5.html", "上一页": "t5_1.html"}),
            "/p?id=7": part(4, {"2": "?id=7&page=2"}),
            "/p?id=7&page=2": part(5, {}),
        }
    )
    crawl(site.url)
    assert set(stored()) == {"/t5.html", "/p?id=7"}
    text = stored()["/t5.html"]["text"]
    assert text.index("part 1") < text.index("part 2") < text.index("part 3")
    assert "part 5" in stored()["/p?id=7"]["text"]


def test_the_next_article_is_not_a_later_part(serve, crawl, stored):
    site = serve(
        {
            "/": index("/news/1"),
            "/news/1": article(1, after='<a rel="next" href="/news/2">Next</a>'),
            "/news/2": article(2),
        }
    )
    crawl(site.url)
    assert set(stored()) == {"/news/1", "/news/2"}


def test_a_feed_gives_the_time_that_a_page_lacks(serve, crawl, stored):
    site = serve({"/rss": feed(("/a", "<title>Listed</title><pubDate>2016/6/29 15:07:41</pubDate>"))})
    site.add_articles("/a", time=None)
    crawl(f"{site.url}/rss", timezone="Europe/London")
    assert stored()["/a"]["published_at"].isoformat() == "2016-06-29T22:07:41+08:00"
    assert stored()["/a"]["title"] == headline("/a")
    assert site.take_paths() == ["/rss", "/a"]


def test_a_json_list_with_its_later_page_and_a_link_template(serve, crawl, stored):
    site = serve(
        {
            "/api": json.dumps({"data": {"list": [{"id": 1, "title": "One"}]}, "next": "/api?page=2"}),
            "/api?page=2": json.dumps({"data": {"list": [{"id": 2, "title": "Two"}]}}),
        }
    )
    site.add_articles("/n/1", "/n/2")
    crawl(f"{site.url}/api", link_template="/n/{id}")
    assert set(stored()) == {"/n/1", "/n/2"}


def test_a_canonical_address_is_believed_only_when_it_is_credible(serve, crawl, stored):
    def naming(url, key):
        return article(key, head=f'<link rel="canonical" href="{url}">')

    pages = {
        "/amp/a": naming("/a", "a"),
        "/m/a": naming("/a", "a"),
        "/b": naming("/", "b"),
        "/c": naming("/same", "c"),
        "/d": naming("/same", "d"),
        "/reprint": naming("http://original.test/e", "e"),
    }
    crawl(serve(pages | {"/": index(*pages)}).url)
    assert sorted(row["title"] for row in stored().values()) == [headline(key) for key in "abcde"]
    assert {"/a", "/b", "/reprint"} <= set(stored())


def test_what_should_have_been_an_article_is_a_reject(serve, crawl, stored, rejects):
    pages = {
        "/login-wall": "<title>Sign in</title><form><input type=password></form>",
        "/soft": "<title>404 Not Found</title><h1>Page not found</h1>",
        "/report.pdf": (200, {"Content-Type": "application/pdf"}, "%PDF-1.4"),
        "/mislabelled": "%PDF-1.4",
        "/private": article(1, head='<meta name="robots" content="noindex">'),
        "/gone": (410, {}, ""),
        "/deleted": redirect("/"),
    }
    crawl(serve(pages | {"/": index(*pages, About="/about"), "/about": article("us")}).url)
    assert not stored()
    assert set(rejects()) == set(pages)
    assert "PDF" in rejects()["/mislabelled"]


def test_a_crawl_stays_on_its_site_but_a_named_feed_may_leave(serve, names, crawl, stored):
    names |= dict.fromkeys(["www.gazette.test", "sport.gazette.test", "notgazette.test"], "127.0.0.1")
    site = serve(name="www.gazette.test")
    port = site.server_port
    away = f"http://notgazette.test:{port}"
    site.pages |= {
        "/": index(f"http://sport.gazette.test:{port}/sub", f"{away}/link", "/out", head=FEED_TAG),
        "/out": redirect(f"{away}/redirect"),
        "/latest": feed(f"{away}/item"),
    }
    site.add_articles("/sub", "/link", "/redirect", "/item")
    crawl(site.url, delay=0)
    assert set(stored()) == {"/sub"}
    assert not any("notgazette" in request.headers["Host"] for request in site.requests)
    crawl(f"{site.url}/latest", delay=0)
    assert stored()["/item"]["source"] == "notgazette.test"


def test_a_section_or_an_article_as_the_source_does_not_bring_the_whole_site(serve, crawl, stored):
    site = serve({"/sport/": index("/2024/match", Arts="/arts/"), "/arts/": index("/2024/play")})
    site.add_articles("/2024/match", "/2024/play", "/2024/lone", after=index("/2024/play"))
    crawl(f"{site.url}/sport/", f"{site.url}/2024/lone")
    assert set(stored()) == {"/2024/match", "/2024/lone"}


def test_patterns_depth_and_selectors(serve, crawl, stored):
    site = serve(
        {
            "/": index("/news/a", "/ads/b", "/news/paid", Deep="/deep"),
            "/deep": index("/news/c"),
            "/picked": '<div id="list"><a href="/x">x</a></div><a href="/news/c">c</a>',
        }
    )
    site.add_articles("/news/a", "/ads/b", "/news/paid", "/news/c", "/x")
    crawl(site.url, include=("/news/",), exclude=("paid",), depth=1)
    assert set(stored()) == {"/news/a"}
    crawl(f"{site.url}/picked", selectors={"links": "#list"})
    assert set(stored()) == {"/news/a", "/x"}
    crawl(site.url)
    assert set(stored()) == {"/news/a", "/x", "/ads/b", "/news/paid", "/news/c"}
