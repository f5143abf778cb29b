"""Stored documents, made fit to show."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import quote

from topictide.describe.headlines import headline
from topictide.report.model import Article
from topictide.store.database import Store, query

WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#]", re.IGNORECASE)
# Characters of a text that a report holds. Most articles and messages are shorter.
TEXT_LENGTH = 2000
# The same for a spreadsheet. Excel refuses a cell of over 32,767 UTF-16 units.
CELL_LENGTH = 16_000
# Characters of a text that are read for its headline.
OPENING_LENGTH = 700
# Read past the cut, so that a number which lies across it is still known for what it is.
MARGIN = 40


def web_link(url: str | None) -> str | None:
    """The address if it is http or https, with nothing left in it that could end a link in any markup."""
    return quote(url, safe="%/:?#[]@!$&+,;=*") if url and WEB_ADDRESS.match(url) else None


def read_articles(
    store: Store, document_ids: Iterable[int], hide: Callable[[str], str], *, whole: bool = False
) -> dict[int, Article]:
    """These documents by id, with their titles and texts shortened unless they are wanted whole."""
    articles, length = {}, CELL_LENGTH if whole else TEXT_LENGTH
    ids = sorted(set(document_ids))
    for row in store.rows(query("report/documents"), document_ids=ids, length=length + MARGIN):
        title, text = hide(row["title"] or ""), hide(row["text"] or "")
        shown = {
            "title": (whole and title.strip()) or headline(title, text[:OPENING_LENGTH]),
            "text": text[:length].strip() + "…" * (len(text) > length),
            "url": web_link(row["url"]),
            "source": row["source"] and hide(row["source"]),
            "kept": {name: hide(value or "") for name, value in (row["kept"] or {}).items()},
        }
        articles[row["document_id"]] = Article(**row | shown)
    return articles
