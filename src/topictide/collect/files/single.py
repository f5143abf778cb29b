"""Files that are one document each: saved pages and plain text."""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from topictide.collect.files import limits
from topictide.collect.files.cells import as_text
from topictide.collect.files.opening import DAMAGE, UNREADABLE, read_text
from topictide.collect.files.rows import FileRow
from topictide.collect.isolation import Parsers
from topictide.collect.urls import normalise_url
from topictide.documents import Document
from topictide.errors import InputError

LONGEST_TITLE = 120
SENTENCE_ENDS = tuple(".,;:。，；：")


def read_page(path: Path, zone: ZoneInfo, saved_at: datetime, parsers: Parsers) -> FileRow:
    from topictide.collect.files.saved_pages import clean_saved_page

    page = clean_saved_page(path, parsers, saved_at.astimezone(zone))
    if not page.is_article:
        raise InputError(f"not an article: {page.reason}")
    url = normalise_url(page.canonical_url or "")
    document = Document(page.title, page.text, tuple(page.keywords), page.description, url=url)
    if page.published:
        document.published_at, document.has_time = page.published.in_zone(zone), page.published.has_time
    is_relative = bool(page.published and page.published.is_relative)
    return FileRow(document, is_page=url is not None, is_time_relative=is_relative)


def read_plain_text(path: Path) -> FileRow:
    """A short first line that does not end like a sentence is the title."""
    text = read_text(path, limits.LONGEST_CELL + 2)
    if len(text) > limits.LONGEST_CELL:
        raise InputError(f"has over {limits.LONGEST_CELL:,} characters, too many for one document")
    if DAMAGE in text:
        raise InputError(UNREADABLE)
    if not (text := as_text(text)):
        raise InputError("is empty")
    first, _, rest = map(str.strip, text.partition("\n"))
    if rest and len(first) <= LONGEST_TITLE and not first.endswith(SENTENCE_ENDS):
        return FileRow(Document(first.lstrip("# "), rest))
    return FileRow(Document(text=text))
