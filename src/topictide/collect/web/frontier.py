"""One source's frontier during a run: taking in what visits found."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from topictide.collect.limits import PageError
from topictide.collect.urls import host_of, origin_of, shape_of
from topictide.collect.web.health import CrawlStats
from topictide.collect.web.identity import canonical_url
from topictide.collect.web.parsing import INDEX_PAGE
from topictide.collect.web.records import ARTICLE_ROLES, Changes, Link, UrlRecord, Visit
from topictide.collect.web.scheduling import LinkSnapshot, ShapeStats, is_announced, is_due_a_check
from topictide.collect.web.scope import Scope, admit
from topictide.documents import Document, Reject

# Runs in which a page is tried before it is given up.
MOST_FAILURES = 5

Lookup = Callable[[str, Collection[str]], Iterable[UrlRecord]]


class Frontier:
    """Holds only what this run touches. `lookup` gives the stored records for other addresses."""

    def __init__(self, scope: Scope, due: Iterable[UrlRecord], shapes: ShapeStats, lookup: Lookup) -> None:
        self.scope, self.shapes, self._lookup = scope, shapes, lookup
        self.stats, self.changes = CrawlStats(), Changes()
        self.known: dict[str, UrlRecord] = {}
        self.waiting: defaultdict[str, dict[str, UrlRecord]] = defaultdict(dict)  # By origin, then address.
        self._visited: set[str] = set()
        self._found: set[str] = set()  # In this run.
        self._passed: dict[str, set[str]] = {}  # For a list's later page, the links on the page before.
        for record in due:
            self.known[record.url] = record
            self._queue(record)

    def add_visits(self, visits: list[Visit], now: float) -> None:
        mentioned = {link.url for visit in visits for link in visit.links}
        mentioned |= {
            url for visit in visits for url in (visit.final_url, visit.canonical, *visit.parts) if url
        }
        self.known |= {record.url: record for record in self._lookup("url", mentioned.difference(self.known))}
        for visit in visits:
            self._add_visit(self.known[visit.url], visit, now)

    def _add_visit(self, record: UrlRecord, visit: Visit, now: float) -> None:
        if record.role == "source":
            self._note_source(record, visit)
        if visit.error and visit.error.kind == "paused":
            return
        self.shapes.spend(record)
        self._close(record)
        has_news = self._follow(record, visit, now) if visit.kind or visit.links else False
        if visit.error:
            self._fail(record, visit.error)
        else:
            self.stats.answered += 1
            record.state, record.failures = "done", 0
            if visit.kind:
                record.etag, record.last_modified = visit.etag, visit.last_modified
            if visit.document:
                has_news = self._keep(record, visit, visit.document, now)
            elif visit.kind:
                self._pass_over(record, visit)
            record.idle_visits = 0 if has_news else record.idle_visits + 1
        record.visited = now

    def _note_source(self, record: UrlRecord, visit: Visit) -> None:
        self.stats.source_error, self.stats.is_shell = visit.error, visit.needs_script
        if not visit.error:
            self.scope = Scope(self.scope.source, self.scope.root, visit.final_url)
        # Once a source has been public, a change in its name's answer cannot make it private.
        record.may_be_private &= not visit.began_public

    def _follow(self, parent: UrlRecord, visit: Visit, now: float) -> bool:
        """Take in a page's links, and tell whether any was unknown."""
        if (parent.is_leaf and visit.kind in ("article", "page")) or parent.canonical:
            return False
        admitted = list(admit(parent, visit, self.scope, now))
        has_news = any(record.url not in self.known and record.role != "next" for _, record in admitted)
        before, listing = LinkSnapshot(parent.listing or b""), LinkSnapshot.pack(visit.links)
        for link, found in admitted:
            if (record := self.known.get(found.url)) is None:
                self.known[found.url] = found
                self._found.add(found.url)
                self._reopen(found)
            else:
                self._learn(record, found)
                if record.role in ARTICLE_ROLES and parent.listing not in (None, listing):
                    self._recheck(record, link, before, now)
        self._turn_page(parent, [found for _, found in admitted])
        if not visit.document:
            parent.listing = listing
        return has_news

    def _turn_page(self, parent: UrlRecord, found: list[UrlRecord]) -> None:
        """Read a list's next page again if this one has news, which a feed may have brought first."""
        links = {record.url for record in found if record.role != "next"}
        # Those that the page before had too are a sidebar, and would carry us through the whole archive.
        news = (links & self._found) - self._passed.pop(parent.url, set())
        for following in (self.known[record.url] for record in found if record.role == "next"):
            self._passed[following.url] = links
            if news and following.role == "next":
                self._reopen(following)

    def _learn(self, record: UrlRecord, found: UrlRecord) -> None:
        """Keep the best of what two pages say of one address."""
        before = replace(record)
        record.depth = min(record.depth, found.depth)
        if record.visited is None:
            record.freshness = found.freshness if found.published else max(record.freshness, found.freshness)
            if found.role == "listed" or record.role == "mapped":
                record.role = found.role if record.role != "source" else record.role
        if found.role == "listed" and record.canonical is None:
            record.title, record.published = found.title, found.published
        if record.is_leaf and not found.is_leaf and found.role == "index" and record.canonical is None:
            record.is_leaf, record.etag, record.last_modified = False, None, None
            self._visited.discard(record.url)
            self._reopen(record)
        elif record.state == "waiting":
            self._queue(record)
        if record != before:
            self.changes.records[record.url] = record

    def _recheck(self, record: UrlRecord, link: Link, before: LinkSnapshot, now: float) -> None:
        if record.url in self._visited or record.state == "waiting":
            return
        if is_announced(record, link, before):
            # Its first page may be as it was, while a later part has changed.
            record.etag = record.last_modified = None
            record.freshness = max(record.freshness, link.freshness or 0.0)
            self._reopen(record)
        elif is_due_a_check(record, now):
            self._reopen(record)

    def _fail(self, record: UrlRecord, error: PageError) -> None:
        if record.role in ARTICLE_ROLES and not record.failures:
            self._reject(record, str(error))
        record.failures += 1
        record.state = "failed" if _is_worth_retrying(record, error) else "rejected"

    def _keep(self, record: UrlRecord, visit: Visit, document: Document, now: float) -> bool:
        """Take an article, and tell whether its words are new."""
        if not self.scope.is_included(record.url) and not self.scope.is_included(visit.final_url):
            record.state = "rejected"
            return False
        url = canonical_url(record, visit, document, self.known.get(visit.canonical or ""))
        holder = self.known.get(url)
        self.stats.articles += not (record.canonical or (holder and holder.canonical))
        source = self.scope.source
        is_elsewhere = not source.name and not self.scope.is_on_site(url)
        document.url = url
        document.source = host_of(url).removeprefix("www.") if is_elsewhere else source.site_name
        self.changes.pages[record.url] = document
        digest = hashlib.blake2b(f"{document.title}\n{document.text}".encode(), digest_size=8).hexdigest()
        has_changed, record.digest = digest != record.digest, digest
        record.canonical, record.title = url, document.title
        if document.published_at:
            record.published = (
                document.published_at if document.has_time else document.published_at.date()
            ).isoformat()
        if record.role not in ("source", *ARTICLE_ROLES):
            record.role = "article"
        self.shapes.credit(record)
        # An address that was only declared may yet prove to be an index.
        declared = [] if holder and holder.role == "index" else [url]
        for alias in (visit.final_url, *visit.parts, *declared):
            self._alias(alias, record, now)
        return has_changed

    def _alias(self, url: str, article: UrlRecord, now: float) -> None:
        """Note another address of an article, so that it is not fetched by that one too."""
        known = self.known.get(url)
        if not known or not (known.canonical or known.role == "source"):
            self.known[url] = replace(
                article,
                url=url,
                role="article",
                shape=shape_of(url),
                visited=now,
                etag=None,
                last_modified=None,
            )
            self._close(self.known[url])

    def _pass_over(self, record: UrlRecord, visit: Visit) -> None:
        """Settle what a page that gave no document is: an index to read again, or a disappointment."""
        if record.role in ("source", "next") or record.canonical:
            return
        if visit.kind != "page":
            record.role = "feed" if visit.kind == "feed" or record.role == "feed" else "sitemap"
            return
        is_expected = record.role in ("listed", "article")
        if is_expected:
            self._reject(record, visit.reason or "not an article", visit.needs_script)
        # Sites send those who ask for a deleted page to their front page.
        is_sent_home = visit.final_url == self.scope.home != record.url
        is_index = visit.reason == INDEX_PAGE if is_expected else record.role != "sitemap"
        if is_index and not is_sent_home and not record.is_leaf:
            record.role = "index"
        else:
            record.state = "rejected"

    def _reject(self, record: UrlRecord, reason: str, needs_script: bool = False) -> None:
        # Dead links in the archive of a source that has worked say nothing of its health.
        if not record.is_backlog or not self.shapes.articles:
            self.stats.misses += 1
            self.stats.shells += needs_script
            self.stats.last_miss = reason
        self.changes.rejects.append(Reject(record.url, reason))

    def _queue(self, record: UrlRecord) -> None:
        if record.url not in self._visited:
            self.waiting[origin_of(record.url)][record.url] = record

    def _reopen(self, record: UrlRecord) -> None:
        if record.url not in self._visited:
            record.state = "waiting"
            self.changes.records[record.url] = record
            self._queue(record)

    def _close(self, record: UrlRecord) -> None:
        self._visited.add(record.url)
        self.waiting[origin_of(record.url)].pop(record.url, None)
        self.changes.records[record.url] = record


def _is_worth_retrying(record: UrlRecord, error: PageError) -> bool:
    has_tries = record.failures < MOST_FAILURES
    if record.listing is not None:  # An index that once worked outlasts any outage.
        return has_tries or error.kind != "missing"
    if error.kind == "missing":  # A feed may run ahead of its site.
        return has_tries and record.role == "listed"
    return has_tries and error.kind != "unfit"
