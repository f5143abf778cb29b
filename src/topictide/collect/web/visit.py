"""Visiting one address: its redirects, its reading, and the later parts of its article."""

from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Any

from topictide.collect.clean.page import Page
from topictide.collect.web.articles import document_of, is_same_article
from topictide.collect.web.entries import Entry, Link
from topictide.collect.web.feeds import sitemap_role
from topictide.collect.web.fetch import Response
from topictide.collect.web.isolation import Parsers
from topictide.collect.web.limits import MOST_PARTS, MOST_REDIRECTS, PageError
from topictide.collect.web.polite_client import FORBIDDEN, PoliteClient
from topictide.collect.web.reading import Context, Reading, read
from topictide.collect.web.urls import normalise_url, origin_of
from topictide.documents import Document

MOST_SITEMAPS = 20


@dataclass
class Visit:
    """What came of an entry. With no error and no kind, the page is unchanged."""

    url: str
    final_url: str
    may_be_private: bool  # For what it leads to.
    began_public: bool = False
    error: PageError | None = None
    kind: str | None = None
    links: list[Link] = field(default_factory=list)
    document: Document | None = None
    reason: str | None = None  # Why there is no document.
    needs_script: bool = False
    canonical: str | None = None  # As the page declares it.
    parts: list[str] = field(default_factory=list)
    etag: str | None = None
    last_modified: str | None = None


class Visitor:
    def __init__(self, client: PoliteClient, parsers: Parsers, zone: tzinfo) -> None:
        self.client, self.parsers, self.zone = client, parsers, zone
        self.scope = client.scope

    def visit(self, entry: Entry) -> Visit:
        visit = Visit(entry.url, entry.url, entry.may_be_private)
        try:
            if reading := self._arrive(entry, visit):
                self._take(reading, entry, visit)
        except PageError as error:
            visit.error = PageError(str(error), error.trouble)  # Without the frames, which hold the body.
        except (ValueError, OSError) as error:  # Such as a cookie that cannot be sent back.
            visit.error = PageError(f"the request failed ({type(error).__name__})", "down")
        is_front = visit.kind == "page" or str(visit.error) == FORBIDDEN
        if entry.role == "source" and is_front and not self.scope.section:
            visit.links += self._sitemaps(visit)
        return visit

    def _arrive(self, entry: Entry, visit: Visit) -> Reading | None:
        """Follow redirects of every kind."""
        validators = {"If-None-Match": entry.etag, "If-Modified-Since": entry.last_modified}
        conditions = {name: value for name, value in validators.items() if value}
        url = entry.url
        passed: list[str] = []
        # A site may set a cookie and send the visitor back, so one return to an address is not a loop.
        while len(passed) <= MOST_REDIRECTS and passed.count(url) < 2:
            passed.append(url)
            response = self._get(url, visit, conditions)
            visit.final_url, visit.etag, visit.last_modified = url, response.etag, response.last_modified
            if response.location is not None:
                url = self._admitted(normalise_url(response.location, url), entry)
                continue
            if response.body is None:
                return None
            reading = self._read(response, page_number=entry.page_number, is_leaf=entry.is_leaf)
            target = reading.redirect
            if not target or target in passed:
                return reading
            url, conditions = self._admitted(target, entry), {}
        raise PageError("it redirects in a loop, or too many times")

    def _get(self, url: str, visit: Visit, conditions: dict[str, str]) -> Response:
        # Noted before the request, so that it holds when the request fails.
        visit.may_be_private = self.client.check(url, visit.may_be_private)
        visit.began_public |= url == visit.url and not visit.may_be_private
        return self.client.get(url, visit.may_be_private, conditions)

    def _admitted(self, url: str | None, entry: Entry) -> str:
        if url is None:
            raise PageError("it redirects to something that is not a web address")
        if not entry.may_leave and not self.scope.is_on_site(url):
            raise PageError("it redirects to another site")
        if self.scope.is_excluded(url):
            raise PageError("it redirects to an excluded address")
        return url

    def _read(self, response: Response, **place: Any) -> Reading:
        source, now = self.scope.source, datetime.now(self.zone)
        context = Context(
            response.url, now, source.selectors, source.link_template, response.robots_tag, **place
        )
        return self.parsers.call(read, response.body, context)

    def _take(self, reading: Reading, entry: Entry, visit: Visit) -> None:
        if reading.kind == "article":
            reading = self._rewind(reading, visit)
            parts = self._parts(reading, visit)
            visit.document = document_of(parts, visit.final_url, entry, self.zone)
        visit.kind, visit.links, visit.reason = reading.kind, reading.links, reading.reason
        visit.needs_script, visit.canonical = reading.needs_script, reading.canonical

    def _rewind(self, reading: Reading, visit: Visit) -> Reading:
        """From a later part of an article, go back to its beginning."""
        for _ in range(MOST_PARTS):
            url = reading.first_part
            if not url or not (earlier := self._part(url, reading, visit, 1, None)):
                break
            reading, visit.final_url = earlier, url
        return reading

    def _parts(self, first: Reading, visit: Visit) -> list[Page]:
        readings = [first]
        while (url := readings[-1].next_part) and url not in visit.parts and len(readings) < MOST_PARTS:
            if not (part := self._part(url, first, visit, len(readings) + 1, visit.final_url)):
                break
            visit.parts.append(url)
            readings.append(part)
        return [reading.page for reading in readings if reading.page]

    def _part(self, url: str, known: Reading, visit: Visit, number: int, first: str | None) -> Reading | None:
        """The page at an address, if it is another part of the known article."""
        if self.scope.is_excluded(url):
            return None
        try:
            response = self._get(url, visit, {})
            part = (
                self._read(response, page_number=number, first_part=first, is_leaf=True)
                if response.body
                else None
            )
        except PageError as error:
            if error.trouble in ("busy", "down", "paused"):
                raise  # A later run can have the whole article.
            return None
        is_part = (
            part
            and part.kind == "article"
            and part.page
            and known.page
            and is_same_article(known.page, part.page)
        )
        return part if is_part else None

    def _sitemaps(self, visit: Visit) -> list[Link]:
        """Those that robots.txt names, news first, or else the usual one."""
        origin = origin_of(visit.final_url)
        named = self.client.robots(visit.final_url, visit.may_be_private).sitemaps or ["/sitemap.xml"]
        links = [Link(url, sitemap_role(url)) for name in named if (url := normalise_url(name, origin))]
        return sorted(links, key=lambda link: link.role != "feed")[:MOST_SITEMAPS]
