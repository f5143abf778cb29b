"""Every server here is on loopback. 127.0.0.2 plays the public internet, and 127.0.0.1 a private network."""

from itertools import chain, repeat

import pytest
from crawl.loopback import article, feed, index, redirect

from topictide.collect.web import connections
from topictide.collect.web.connections import is_public

PUBLIC, PRIVATE = "127.0.0.2", "127.0.0.1"


@pytest.fixture
def sites(serve, names, monkeypatch):
    """A public site, and a private one at the same port."""
    monkeypatch.setattr(connections, "is_public", lambda address: address == PUBLIC)
    names |= {"gazette.test": PUBLIC, "inside.gazette.test": PRIVATE}
    public = serve({"/a": article("a")}, PUBLIC, name="gazette.test")
    return public, serve({"*": article("secret")}, name="inside.gazette.test", port=public.server_port)


def test_no_link_redirect_or_sitemap_of_a_public_site_reaches_a_private_address(
    sites, crawl, stored, rejects
):
    public, private = sites
    public.pages |= {
        "/robots.txt": f"Sitemap: {private.url}/map.xml",
        "/": index("/a", f"{private.url}/link", "/hop", "/refresh"),
        "/hop": redirect(f"{private.url}/hop"),
        "/refresh": f'<meta http-equiv="refresh" content="0;url={private.url}/refresh">',
        "/rss": feed(
            f"http://{PRIVATE}:{private.server_port}/literal", f"http://localhost:{private.server_port}/"
        ),
        "/moved": redirect(private.url),
    }
    outcome = crawl(public.url, f"{public.url}/rss", f"{public.url}/moved", delay=0)
    assert not private.requests
    assert set(stored()) == {"/a"}
    assert all("private address" in rejects()[path] for path in ("/link", "/hop", "/refresh", "/literal"))
    assert list(outcome.failures) == [f"{public.url}/moved"]


def test_nor_does_a_redirect_of_its_robots_txt(sites, crawl):
    public, private = sites
    public.pages["/robots.txt"] = redirect(f"{private.url}/robots.txt")
    assert crawl(f"{public.url}/a", delay=0).counts == {"new": 1}
    assert not private.requests


def test_nor_does_a_name_that_changes_its_answer_in_this_run_or_the_next(sites, names, crawl):
    public, private = sites
    public.pages["/"] = index("/a")
    names["gazette.test"] = chain([PUBLIC], repeat(PRIVATE)).__next__
    crawl(public.url, delay=0)
    assert public.take_paths() == ["/"]
    assert crawl(public.url, delay=0).failures
    assert not private.requests
    crawl(public.url, delay=0, allow_private=True)
    assert private.requests


def test_a_private_source_may_lead_to_private_addresses_but_not_by_way_of_a_public_one(sites, crawl, stored):
    public, private = sites
    private.pages["/rss"] = feed("/own", f"{public.url}/hop", f"{public.url}/a")
    public.pages["/hop"] = redirect(f"{private.url}/secret")
    crawl(f"{private.url}/rss", delay=0)
    assert set(stored()) == {"/own", "/a"}
    assert "/secret" not in private.take_paths()


def test_nor_is_a_proxy_asked_for_a_private_address(sites, serve, crawl, monkeypatch):
    public, private = sites
    proxy = serve({f"{public.url}/rss": feed(f"{private.url}/a", "http://intranet/a")})
    monkeypatch.setenv("http_proxy", proxy.url)
    assert crawl(f"{public.url}/rss", delay=0).counts == {"rejected": 2}
    assert all(request.path.startswith(public.url) for request in proxy.requests)


def test_which_addresses_are_public():
    private = (
        "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fe80::1"
    )
    disguised = "fd00::1 fec0::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert not any(map(is_public, f"{private} {disguised}".split()))
    assert all(map(is_public, ["11.0.0.1", "2400::1", "::ffff:11.0.0.1"]))
