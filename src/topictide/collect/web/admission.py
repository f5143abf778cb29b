"""Which of a page's links enter the frontier, and as what."""

from collections.abc import Iterator
from statistics import median

from topictide.collect.web.changes import Listing
from topictide.collect.web.entries import DAY, HOUR, Entry, Link
from topictide.collect.web.scope import Scope
from topictide.collect.web.urls import day_in, shape_of
from topictide.collect.web.visit import Visit

# A page that seems older than this is not news, however lately it was found.
NEWS_AGE = 7 * DAY
# Articles link to older ones.
RELATED_AGE = 30 * DAY
# Keeps undated links in their list's order.
PLACE_SECONDS = 0.001


def admit(parent: Entry, visit: Visit, scope: Scope, now: float) -> Iterator[tuple[Link, Entry]]:
    """The links to follow, each as a new entry. `parent` is as it was before the visit."""
    before = None if parent.listing is None else Listing(parent.listing)
    admitted: dict[str, tuple[Link, Entry]] = {}
    for place, link in enumerate(visit.links):
        if link.url in admitted or link.url in (parent.url, visit.final_url):
            continue
        if entry := _entry(link, parent, visit, scope):
            is_new = not before.has(link) if before else not parent.is_backlog and visit.kind != "article"
            entry.freshness = _freshness(link, parent, visit, now, is_new) - place * PLACE_SECONDS
            entry.is_backlog = not is_new or entry.freshness < now - NEWS_AGE
            admitted[link.url] = link, entry
    articles = [entry.freshness for _, entry in admitted.values() if entry.role in ("article", "listed")]
    for link, entry in admitted.values():
        if entry.role == "next" and articles:
            entry.freshness = median(articles) - HOUR
        yield link, entry


def _entry(link: Link, parent: Entry, visit: Visit, scope: Scope) -> Entry | None:
    url, role = link.url, link.role
    may_leave = parent.may_leave and visit.kind == "feed" and role == "listed"
    if not (may_leave or scope.is_on_site(url)) or scope.is_excluded(url):
        return None
    if role in ("article", "listed", "mapped") and not scope.is_included(url):
        return None
    entry = Entry(url, role, shape_of(url), parent_shape=parent.shape, depth=parent.depth + 1)
    entry.title, entry.published = link.title, link.published
    entry.may_leave, entry.may_be_private = may_leave, visit.may_be_private
    if role == "next":
        entry.depth, entry.page_number = parent.depth, parent.page_number + 1
        entry.may_leave = parent.may_leave and visit.kind == "feed"
    elif role in ("listed", "mapped"):
        entry.is_leaf = True
    elif visit.kind != "sitemap":
        is_inside = scope.is_in_section(url)
        if not is_inside and (role == "feed" or visit.kind == "article"):
            return None
        if role in ("feed", "sitemap") and parent.role == "source":
            entry.depth = 0
        if entry.depth > scope.source.depth:
            return None
        entry.is_leaf = not is_inside or (role in ("article", "index") and entry.depth == scope.source.depth)
    return entry


def _freshness(link: Link, parent: Entry, visit: Visit, now: float, is_new: bool) -> float:
    stated = link.freshness or day_in(link.url)
    if stated and stated < now + DAY:
        return min(stated, now)
    if is_new and parent.listing is not None:
        return now
    # A sitemap that has just joined an index of sitemaps holds new pages. Any other may hold the archive.
    if stated or (visit.kind == "sitemap" and not (is_new and parent.depth)):
        return 0.0
    return parent.freshness - (RELATED_AGE if visit.kind == "article" else HOUR)
