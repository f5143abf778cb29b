import json
import re
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topictide.collect.web.parsing import PageContext, read
from topictide.collect.web.politeness import Robots
from topictide.services.sources import addresses_in

SAVED = Path("../shared/pages/feeds")
CONTEXT = PageContext("https://example.com/list/", datetime(2024, 3, 5, 12, tzinfo=ZoneInfo("Asia/Shanghai")))


def items(text):
    links = read(text if isinstance(text, bytes) else text.encode(), CONTEXT).links
    return [(link.url.removeprefix("https://example.com"), link.title, link.published) for link in links]


@pytest.mark.skipif(not SAVED.exists(), reason="needs the saved feeds")
def test_every_item_of_the_saved_feeds_and_sitemaps_is_read():
    for path in [*SAVED.glob("feed-*"), *SAVED.glob("sitemap-*")]:
        body = path.read_bytes()
        found = items(body)
        assert len(found) == len(re.findall(rb"<(item|entry|loc)[ >]", body)) > 0, path.name
        assert not any("\ufffd" in (title or "") for _, title, _ in found), path.name
    for path in SAVED.glob("robots-*"):
        assert Robots(path.read_bytes()).allows("https://example.com/"), path.name


def test_a_feed_that_is_not_well_formed():
    text = """<b>Warning</b>: on line 3
        <?xml version="1.0" encoding="gb2312"?><rss><channel>
        <item><media:title>Photo</media:title><title>朱镕基&nbsp;出席会议并发表讲话\x0b</title>
        <description>第一行<br>第二行</description>
        <link> /a?x=1&copy=2 </link><pubDate>3小时前</pubDate></item>
        <item><title><![CDATA[<b>R&amp;D</b> <script>]]></title><guid>http://www.example.com/b</guid>
        <pubDate>Mon, 04 Mar 2024 18:00:00 -0000</pubDate></item>
        <item><title>No link</title></item>
        <item><link>c</link><dc:date>3732-01-01</dc:date></item><item><title>Cut o"""
    assert items(text.encode("gbk")) == [
        ("/a?x=1&copy=2", "朱镕基 出席会议并发表讲话", "2024-03-05T01:00:00+00:00"),
        ("/b", "R&D <script>", "2024-03-04T18:00:00+00:00"),
        ("/list/c", None, None),
    ]


def test_atom_takes_the_alternate_link_and_the_first_publication():
    text = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/en/"><entry><title>A</title>
        <link rel="edit" href="edit"/><link href="a"/><id>tag:x</id>
        <updated>2024-03-04T00:00:00Z</updated><published>2024-03-01</published></entry></feed>"""
    assert items(text) == [("/en/a", "A", "2024-03-01")]


def test_only_a_news_sitemap_dates_its_pages():
    text = """<urlset xmlns:n="n" xmlns:i="i"><url><i:image><i:loc>/a.jpg</i:loc></i:image><loc>/a</loc>
        <lastmod>2024-03-01</lastmod></url><url><loc>/b</loc><n:news><n:title>B</n:title>
        <n:publication_date>2024-03-02</n:publication_date></n:news></url></urlset>"""
    assert items(text) == [("/a", None, None), ("/b", "B", "2024-03-02")]
    assert items("https://example.com/a\r\nhttps://example.com/b\n") == [
        ("/a", None, None),
        ("/b", None, None),
    ]


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "secret").write_text("sesame")
    nested = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    secret = (tmp_path / "secret").as_uri()
    text = f"""<!DOCTYPE rss [<!ENTITY e0 "ha">{nested}<!ENTITY file SYSTEM "{secret}">]>
        <rss><item><link>/a</link><title>&e10; &file;</title></item></rss>"""
    assert items(text) == [("/a", "&e10; &file;", None)]


@pytest.mark.parametrize(
    "text",
    [
        '[{"title": "Floods", "url": "/a", "date": "2024-03-01", "imageUrl": "/a.jpg"}]',
        'done({"result": {"docs": [{"DOCTITLE": "Floods", "DOCPUBURL": "/a", "DOCRELTIME": "2024.3.1"}]}});',
        'var list = [{"标题": "Floods", "链接": "../a", "发布日期": "2024年3月1日"}]',
        '[{"title": {"rendered": "Floods"}, "link": "/a", "modified": "2024-03-04", "date": "2024-03-01"}]',
        '[{"name": "Local", "url": "/local", "items": [{"title": "Floods", "href": "/a", "time": "20240301",'
        ' "tags": [{"name": "rain", "url": "/rain"}]}]}]',
    ],
)
def test_json_lists_as_sites_write_them(text):
    assert items(text) == [("/a", "Floods", "2024-03-01")]


def test_json_with_bare_addresses_or_half_a_character():
    assert items('{"urls": ["https://example.com/a"]}') == [("/a", None, None)]
    assert items('[{"url": "/a", "title": "cut \\ud83d"}]') == [("/a", "cut ?", None)]


KEYS = st.sampled_from(["url", "title", "date", "next", "1", "data"])
LEAVES = (
    st.none() | st.integers() | st.floats() | st.text() | st.sampled_from(["/a", "http://[", "2024-03-01"])
)


@given(st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=12))
def test_any_json_gives_only_web_addresses(value):
    links = read(json.dumps([value]).encode(), CONTEXT).links
    assert all(link.url.startswith(("http://", "https://")) for link in links)


def test_atom_prefers_the_web_page_and_goes_on_to_its_next_page():
    text = """<feed xmlns="http://www.w3.org/2005/Atom"><link rel="next" href="?page=2"/>
        <entry><title>A</title><link type="application/pdf" href="/a-print"/><link href="/a"/></entry>
        <entry><title>B</title><link href="/b.pdf"/><link type="text/html" href="/b"/></entry></feed>"""
    assert items(text) == [("/list/?page=2", None, None), ("/a", "A", None), ("/b", "B", None)]


def test_a_json_feed_item_may_have_its_address_as_its_id():
    item = {"id": "https://example.com/a", "title": "A", "image": "/a.jpg"}
    assert items(json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [item]})) == [
        ("/a", "A", None)
    ]


@pytest.mark.parametrize(("encoding", "query"), [("gbk", "%CD%A8%D6%AA"), ("utf-8", "%E9%80%9A%E7%9F%A5")])
def test_a_query_is_sent_in_its_pages_encoding_and_a_path_in_utf8(encoding, query):
    page = '<meta charset="gb2312"><a href="/通/show.asp?class=通知&amp;id=1">公告栏</a>'
    assert items(page.encode(encoding))[0][0] == f"/%E9%80%9A/show.asp?class={query}&id=1"


@pytest.mark.parametrize(
    ("agent", "is_us"),
    [("topic", False), ("tide", False), ("topictide-x", False), ("TopicTide/1.0", True), ("*", True)],
)
def test_robots_txt_names_us_only_by_the_whole_token(agent, is_us):
    assert Robots(f"User-agent: {agent}\r\nDisallow: /".encode()).allows("https://example.com/a") != is_us


def test_opml_gives_its_feeds():
    text = """<?xml version="1.0"?><opml><body><outline text="Local">
        <outline xmlUrl="https://a.example/rss?x=1&y=2" htmlUrl="https://a.example"/></outline>
        <outline xmlurl="feed://b.example/atom"/></body></opml>"""
    assert addresses_in(text) == ["https://a.example/rss?x=1&y=2", "http://b.example/atom"]
