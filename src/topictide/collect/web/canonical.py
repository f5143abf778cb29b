"""Which address names a page's document. Believing a wrong one would merge different articles."""

from topictide.collect.web.entries import ARTICLE_ROLES, Entry
from topictide.collect.web.scope import Site
from topictide.collect.web.urls import path_of
from topictide.collect.web.visit import Visit


def canonical_url(entry: Entry, visit: Visit, holder: Entry | None) -> str:
    """`holder` is the frontier's entry for the address that the page declares."""
    url, declared = visit.final_url, visit.canonical
    if entry.canonical:
        return entry.canonical
    # A reprint that names its original is still a document of its own site.
    if not declared or not (declared in Site(url) or url in Site(declared)):
        return url
    if path_of(declared) == "/":
        return url
    if holder and holder.visited is not None and holder is not entry:
        is_same = holder.role in ARTICLE_ROLES and visit.document and holder.title == visit.document.title
        return declared if is_same else url
    return declared
