"""Which address names a page's document. Believing a wrong one would merge different articles."""

from topictide.collect.web.entries import Entry
from topictide.collect.web.scope import Site
from topictide.collect.web.urls import path_of
from topictide.collect.web.visit import Visit
from topictide.documents import Document


def canonical_url(entry: Entry, visit: Visit, document: Document, holder: Entry | None) -> str:
    """`holder` is the frontier's entry for the address that the page declares."""
    url, declared = visit.final_url, visit.canonical
    # A document keeps its address when its page moves. A source that redirects may point to another each day.
    if entry.canonical and entry.role != "source":
        return entry.canonical
    # A reprint that names its original is still a document of its own site.
    if not declared or not (declared in Site(url) or url in Site(declared)):
        return url
    if path_of(declared) == "/":
        return url
    if holder is None or holder is entry:
        return declared
    if holder.canonical:
        return holder.canonical if _is_same(holder, document) else url
    return url if holder.listing is not None else declared


def _is_same(holder: Entry, document: Document) -> bool:
    day = document.published_at.date().isoformat() if document.published_at else None
    return holder.title == document.title and (
        not day or not holder.published or holder.published[:10] == day
    )
