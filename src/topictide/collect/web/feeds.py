"""RSS, Atom, sitemaps and OPML, well formed or not."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urljoin

from lxml import etree

from topictide.collect.times import parse_time
from topictide.collect.urls import normalise_url
from topictide.collect.web.records import Link, Role

LONGEST_TITLE = 1000
# Lists dress their titles in these. Anything else in angle brackets is the title's own text.
DRESSING = re.compile(r"</?(b|i|em|strong|font|span|br|p|sub|sup)\b[^<>]*>", re.IGNORECASE)

FIRST_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(?:\w+:)?([a-zA-Z]\w*)", re.DOTALL)
# Escaping every other ampersand saves the bare ones in addresses, and leaves no entity to expand.
AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.S)
# HTML that was pasted in unescaped. Left open, these would swallow the item's other fields.
VOID_TAG = re.compile(r"<(?:br|hr|img)\b[^<>]*>", re.IGNORECASE)
CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Java and .NET write an emoji as references to its two surrogates, which lxml cannot hand back.
SURROGATE = re.compile(r"&#0*(?:5529\d|55[3-9]\d\d|56\d{3}|57[0-3]\d\d);|&#x0*d[89a-f][\da-f]{2};", re.I)
# A server's warnings may come before the XML.
LONGEST_PREAMBLE = 2000
FEED_ROOTS = ("rss", "rdf", "feed")
SITEMAP_ROOTS = ("urlset", "sitemapindex")
PUBLISHED = ("pubdate", "published", "issued", "date", "publication_date", "created", "updated", "modified")
MODIFIED = ("updated", "modified", "lastmod")
SUMMARY = ("encoded", "content", "description", "summary")


@dataclass(frozen=True)
class Item:
    """As the list wrote it."""

    link: str
    role: Role
    title: str = ""
    published: str = ""
    modified: str = ""
    summary: str = ""


def links_of(items: list[Item], base: str, now: datetime) -> list[Link]:
    return [
        _link(item, url, now)
        for item in items
        if item.link.strip() and (url := normalise_url(item.link, base))
    ]


def _link(item: Item, url: str, now: datetime) -> Link:
    title = " ".join(DRESSING.sub("", html.unescape(item.title[:LONGEST_TITLE])).split())
    title = title.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair.
    published, has_time = _moment(item.published, now)
    latest = published or _moment(item.modified, now)[0]
    # Some systems mark a correction only by a new publication time. "3 hours ago" changes by itself.
    fixed_time = item.published if parse_time(item.published) else ""
    return Link(
        url,
        item.role,
        title=title or None,
        published=(published if has_time else published.date()).isoformat() if published else None,
        freshness=latest.timestamp() if latest else None,
        stamp="\n".join((title, item.modified or fixed_time, item.summary)),
    )


def _moment(text: str, now: datetime) -> tuple[datetime | None, bool]:
    stated = parse_time(text, now=now) if text else None
    if stated and now.tzinfo and (moment := stated.in_zone(now.tzinfo)) < now + timedelta(days=1):
        return moment, stated.has_time
    return None, False


def root_of(text: str) -> tuple[str, int]:
    """The name of the first element, and where it starts."""
    start = max(text.find("<?xml ", 0, LONGEST_PREAMBLE), 0)
    tag = next((match for match in FIRST_TAG.finditer(text, start) if match[1]), None)
    return (tag[1].lower(), tag.start()) if tag else ("", 0)


def sitemap_role(url: str) -> Role:
    """A news sitemap is as fresh as a feed."""
    return "feed" if re.search(r"news|latest|recent", url.rpartition("/")[2], re.IGNORECASE) else "sitemap"


def read_feed(text: str) -> list[Item]:
    return [_feed_item(element) for element in _elements(text, "item", "entry")]


def read_sitemap(text: str) -> list[Item]:
    return [_sitemap_item(element) for element in _elements(text, "url", "sitemap")]


def _elements(text: str, *names: str) -> Iterator[etree._Element]:
    # Starting at the root leaves out any DTD, and a declared encoding that decoding has made untrue.
    text = VOID_TAG.sub(" ", SURROGATE.sub("", CONTROLS.sub("", text[root_of(text)[1] :])))
    text = AMPERSAND.sub(lambda match: match[1] or "&amp;", text)
    root = etree.fromstring(text, etree.XMLParser(recover=True, resolve_entities=False, no_network=True))
    if root is not None:
        yield from (element for element in root.iter(etree.Element) if _name(element) in names)


def _name(element: etree._Element) -> str:
    return re.split("[}:]", element.tag)[-1].lower()


def _is_extension(element: etree._Element) -> bool:
    # A prefix that was never declared stays in the tag.
    return element.prefix is not None or ":" in element.tag.rpartition("}")[2]


def _fields(*parents: etree._Element) -> dict[str, str]:
    """Children's text by local name. The format's own element wins over an extension's, as media:title."""
    fields: dict[str, str] = {}
    for parent in parents:
        for child in sorted(parent.iterchildren(etree.Element), key=_is_extension):
            if text := "".join(child.itertext()).strip():
                fields.setdefault(_name(child), text)
    return fields


def _first(fields: dict[str, str], names: tuple[str, ...]) -> str:
    return next((fields[name] for name in names if name in fields), "")


def _address(link: etree._Element) -> str:
    try:
        return urljoin(link.base or "", link.get("href"))
    except ValueError:
        return ""


def _feed_item(element: etree._Element) -> Item:
    fields = _fields(element)
    alternates = (
        _address(child)
        for child in element.iterchildren(etree.Element)
        if _name(child) == "link" and child.get("href") and child.get("rel", "alternate") == "alternate"
    )
    permalink = _first(fields, ("guid", "id"))
    link = _first(fields, ("origlink", "link")) or next(alternates, permalink if "://" in permalink else "")
    times = _first(fields, PUBLISHED), _first(fields, MODIFIED)
    return Item(link, "listed", fields.get("title", ""), *times, _first(fields, SUMMARY))


def _sitemap_item(element: etree._Element) -> Item:
    news = [child for child in element.iterchildren(etree.Element) if _name(child) == "news"]
    fields = _fields(element, *news)
    link = fields.get("loc", "")
    role: Role = sitemap_role(link) if _name(element) == "sitemap" else "listed" if news else "mapped"
    times = fields.get("publication_date", ""), fields.get("lastmod", "")
    return Item(link, role, fields.get("title", ""), *times)
