"""One source's frontier during a run: taking in what visits found."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace

from topictide.collect.web import changes
from topictide.collect.web.admission import admit
from topictide.collect.web.canonical import canonical_url
from topictide.collect.web.entries import ARTICLE_ROLES, Entry, Link
from topictide.collect.web.health import Tally
from topictide.collect.web.limits import PageError
from topictide.collect.web.reading import INDEX_PAGE
from topictide.collect.web.scope import Scope
from topictide.collect.web.traps import Shapes
from topictide.collect.web.urls import host_of, origin_of, shape_of
from topictide.collect.web.visit import Visit
from topictide.documents import Document, Reject

# Runs in which a page is tried before it is given up.
MOST_FAILURES = 5

Recall = Callable[[Collection[str]], Iterable[Entry]]


@dataclass
class Findings:
    """What has to be stored, all or nothing."""

    entries: dict[str, Entry] = field(default_factory=dict)
    news: list[Document] = field(default_factory=list)
    backlog: list[Document] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)


class Frontier:
    """Holds only what this run touches. `recall` gives the stored entries for other addresses."""

    def __init__(self, scope: Scope, due: Iterable[Entry], shapes: Shapes, recall: Recall) -> None:
        self.scope, self.shapes, self._recall = scope, shapes, recall
        self.tally, self.findings = Tally(), Findings()
        self.known: dict[str, Entry] = {}
        self.waiting: defaultdict[str, dict[str, Entry]] = defaultdict(dict)  # By origin, then address.
        self._visited: set[str] = set()
        self._found: set[str] = set()  # In this run.
        self._passed: dict[str, set[str]] = {}  # For a list's later page, the links on the page before.
        for entry in due:
            self.known[entry.url] = entry
            self._queue(entry)

    def absorb(self, visits: list[Visit], now: float) -> None:
        mentioned = {link.url for visit in visits for link in visit.links}
        mentioned |= {
            url for visit in visits for url in (visit.final_url, visit.canonical, *visit.parts) if url
        }
        self.known |= {entry.url: entry for entry in self._recall(mentioned.difference(self.known))}
        for visit in visits:
            self._absorb(self.known[visit.url], visit, now)

    def _absorb(self, entry: Entry, visit: Visit, now: float) -> None:
        if entry.role == "source":
            self._note_source(entry, visit)
        if visit.error and visit.error.trouble == "paused":
            return
        self.shapes.spend(entry)
        self._close(entry)
        has_news = self._follow(entry, visit, now) if visit.kind or visit.links else False
        if visit.error:
            self._fail(entry, visit.error)
        else:
            self.tally.answered += 1
            entry.state, entry.failures = "done", 0
            if visit.kind:
                entry.etag, entry.last_modified = visit.etag, visit.last_modified
            if visit.document:
                has_news = self._keep(entry, visit, visit.document, now)
            elif visit.kind:
                self._pass_over(entry, visit)
            entry.idle_visits = 0 if has_news else entry.idle_visits + 1
        entry.visited = now

    def _note_source(self, entry: Entry, visit: Visit) -> None:
        self.tally.source_error, self.tally.is_shell = visit.error, visit.needs_script
        if not visit.error:
            self.scope = Scope(self.scope.source, self.scope.root, visit.final_url)
        # Once a source has been public, a change in its name's answer cannot make it private.
        entry.may_be_private &= not visit.began_public

    def _follow(self, parent: Entry, visit: Visit, now: float) -> bool:
        """Take in a page's links, and tell whether any was unknown."""
        if (parent.is_leaf and visit.kind in ("article", "page")) or parent.canonical:
            return False
        admitted = list(admit(parent, visit, self.scope, now))
        has_news = any(entry.url not in self.known and entry.role != "next" for _, entry in admitted)
        before, listing = changes.Listing(parent.listing or b""), changes.Listing.pack(visit.links)
        for link, found in admitted:
            if (entry := self.known.get(found.url)) is None:
                self.known[found.url] = found
                self._found.add(found.url)
                self._reopen(found)
            else:
                self._learn(entry, found)
                if entry.role in ARTICLE_ROLES and parent.listing not in (None, listing):
                    self._recheck(entry, link, before, now)
        self._turn_page(parent, [found for _, found in admitted])
        if not visit.document:
            parent.listing = listing
        return has_news

    def _turn_page(self, parent: Entry, found: list[Entry]) -> None:
        """Read a list's next page again if this one has news, which a feed may have brought first."""
        links = {entry.url for entry in found if entry.role != "next"}
        # Those that the page before had too are a sidebar, and would carry us through the whole archive.
        news = (links & self._found) - self._passed.pop(parent.url, set())
        for following in (self.known[entry.url] for entry in found if entry.role == "next"):
            self._passed[following.url] = links
            if news and following.role == "next":
                self._reopen(following)

    def _learn(self, entry: Entry, found: Entry) -> None:
        """Keep the best of what two pages say of one address."""
        before = replace(entry)
        entry.depth = min(entry.depth, found.depth)
        if entry.visited is None:
            entry.freshness = found.freshness if found.published else max(entry.freshness, found.freshness)
            if found.role == "listed" or entry.role == "mapped":
                entry.role = found.role if entry.role != "source" else entry.role
        if found.role == "listed" and entry.canonical is None:
            entry.title, entry.published = found.title, found.published
        if entry.is_leaf and not found.is_leaf and found.role == "index" and entry.canonical is None:
            entry.is_leaf, entry.etag, entry.last_modified = False, None, None
            self._visited.discard(entry.url)
            self._reopen(entry)
        elif entry.state == "waiting":
            self._queue(entry)
        if entry != before:
            self.findings.entries[entry.url] = entry

    def _recheck(self, entry: Entry, link: Link, before: changes.Listing, now: float) -> None:
        if entry.url in self._visited or entry.state == "waiting":
            return
        if changes.is_announced(entry, link, before):
            # Its first page may be as it was, while a later part has changed.
            entry.etag = entry.last_modified = None
            entry.freshness = max(entry.freshness, link.freshness or 0.0)
            self._reopen(entry)
        elif changes.is_due_a_check(entry, now):
            self._reopen(entry)

    def _fail(self, entry: Entry, error: PageError) -> None:
        if entry.role in ARTICLE_ROLES and not entry.failures:
            self._reject(entry, str(error))
        entry.failures += 1
        entry.state = "failed" if _is_worth_retrying(entry, error) else "rejected"

    def _keep(self, entry: Entry, visit: Visit, document: Document, now: float) -> bool:
        """Take an article, and tell whether its words are new."""
        if not self.scope.is_included(entry.url) and not self.scope.is_included(visit.final_url):
            entry.state = "rejected"
            return False
        url = canonical_url(entry, visit, document, self.known.get(visit.canonical or ""))
        holder = self.known.get(url)
        self.tally.articles += not (entry.canonical or (holder and holder.canonical))
        source = self.scope.source
        is_elsewhere = not source.name and not self.scope.is_on_site(url)
        document.url = url
        document.source = host_of(url).removeprefix("www.") if is_elsewhere else source.site_name
        (self.findings.backlog if entry.is_backlog else self.findings.news).append(document)
        digest = hashlib.blake2b(f"{document.title}\n{document.text}".encode(), digest_size=8).hexdigest()
        has_changed, entry.digest = digest != entry.digest, digest
        entry.canonical, entry.title = url, document.title
        if document.published_at:
            entry.published = (
                document.published_at if document.has_time else document.published_at.date()
            ).isoformat()
        if entry.role not in ("source", *ARTICLE_ROLES):
            entry.role = "article"
        self.shapes.credit(entry)
        # An address that was only declared may yet prove to be an index.
        declared = [] if holder and holder.role == "index" else [url]
        for alias in (visit.final_url, *visit.parts, *declared):
            self._alias(alias, entry, now)
        return has_changed

    def _alias(self, url: str, article: Entry, now: float) -> None:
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

    def _pass_over(self, entry: Entry, visit: Visit) -> None:
        """Settle what a page that gave no document is: an index to read again, or a disappointment."""
        if entry.role in ("source", "next") or entry.canonical:
            return
        if visit.kind != "page":
            entry.role = "feed" if visit.kind == "feed" or entry.role == "feed" else "sitemap"
            return
        is_expected = entry.role in ("listed", "article")
        if is_expected:
            self._reject(entry, visit.reason or "not an article", visit.needs_script)
        # Sites send those who ask for a deleted page to their front page.
        is_sent_home = visit.final_url == self.scope.home != entry.url
        is_index = visit.reason == INDEX_PAGE if is_expected else entry.role != "sitemap"
        if is_index and not is_sent_home and not entry.is_leaf:
            entry.role = "index"
        else:
            entry.state = "rejected"

    def _reject(self, entry: Entry, reason: str, needs_script: bool = False) -> None:
        # Dead links in the archive of a source that has worked say nothing of its health.
        if not entry.is_backlog or not self.shapes.articles:
            self.tally.misses += 1
            self.tally.shells += needs_script
            self.tally.last_miss = reason
        self.findings.rejects.append(Reject(entry.url, reason))

    def _queue(self, entry: Entry) -> None:
        if entry.url not in self._visited:
            self.waiting[origin_of(entry.url)][entry.url] = entry

    def _reopen(self, entry: Entry) -> None:
        if entry.url not in self._visited:
            entry.state = "waiting"
            self.findings.entries[entry.url] = entry
            self._queue(entry)

    def _close(self, entry: Entry) -> None:
        self._visited.add(entry.url)
        self.waiting[origin_of(entry.url)].pop(entry.url, None)
        self.findings.entries[entry.url] = entry


def _is_worth_retrying(entry: Entry, error: PageError) -> bool:
    has_tries = entry.failures < MOST_FAILURES
    if entry.listing is not None:  # An index that once worked outlasts any outage.
        return has_tries or error.trouble != "missing"
    if error.trouble == "missing":  # A feed may run ahead of its site.
        return has_tries and entry.role == "listed"
    return has_tries and error.trouble != "unfit"
