"""Reading a saved page. It is cleaned in a separate process, as a crawled page is."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from topictide.collect.clean.page import Page, clean_page
from topictide.collect.decoding import decode
from topictide.collect.files import limits
from topictide.collect.files.opening import open_bytes
from topictide.collect.isolation import Parsers
from topictide.collect.limits import PageError
from topictide.collect.urls import normalise_url
from topictide.documents import Document, FileRow
from topictide.errors import InputError


def read_page(path: Path, saved_at: datetime, parsers: Parsers) -> FileRow:
    """The page's article. `saved_at` is in the zone of the times that state none."""
    page = clean_saved_page(path, parsers, saved_at)
    if not page.is_article:
        raise InputError(f"not an article: {page.reason}")
    url = normalise_url(page.canonical_url or "")
    row = FileRow(Document(page.title, page.text, tuple(page.keywords), page.description, url=url))
    row.is_page = url is not None
    if page.published:
        row.document.published_at = page.published.in_zone(saved_at.tzinfo or UTC)
        row.document.has_time, row.is_time_relative = page.published.has_time, page.published.is_relative
    return row


def clean_saved_page(
    path: Path, parsers: Parsers, now: datetime | None = None, selectors: Mapping[str, str] | None = None
) -> Page:
    """A page that its parser cannot finish is not an article, and says why."""
    try:
        return parsers.call(_clean, path.absolute(), now, selectors)
    except PageError as error:
        return Page(reason=str(error))


def _clean(path: Path, now: datetime | None, selectors: Mapping[str, str] | None) -> Page:
    with open_bytes(path) as file:
        html = file.read(limits.LARGEST_PAGE + 1)
    if len(html) > limits.LARGEST_PAGE:
        return Page(reason="page too large")
    return clean_page(decode(html), now=now, selectors=selectors)
