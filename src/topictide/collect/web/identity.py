"""Which document a page is. A wrong answer would merge different articles, so in doubt it is a new one."""

from topictide.collect.urls import path_of
from topictide.collect.web.records import UrlRecord, Visit
from topictide.collect.web.scope import Site
from topictide.documents import Document


def canonical_url(record: UrlRecord, visit: Visit, document: Document, holder: UrlRecord | None) -> str:
    """`holder` is the frontier's record for the address that the page declares."""
    url, declared = visit.final_url, visit.canonical
    # A document keeps its address when its page moves. A source that redirects may point to another each day.
    if record.canonical and record.role != "source":
        return record.canonical
    # A reprint that names its original is still a document of its own site.
    if not declared or not (declared in Site(url) or url in Site(declared)):
        return url
    if path_of(declared) == "/":
        return url
    if holder is None or holder is record:
        return declared
    if holder.canonical:
        return holder.canonical if _is_same(holder, document) else url
    return url if holder.listing is not None else declared


def _is_same(holder: UrlRecord, document: Document) -> bool:
    day = document.published_at.date().isoformat() if document.published_at else None
    return holder.title == document.title and (
        not day or not holder.published or holder.published[:10] == day
    )
