"""Stored documents, made fit to show."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import quote

from topictide.describe.headlines import headline
from topictide.report import measures
from topictide.report.model import Article, Message, Report
from topictide.store.database import Row, Store

WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#]", re.IGNORECASE)
# Characters of a text read for its headline, and for a cell. Excel refuses a cell over 32,767 UTF-16 units.
OPENING_LENGTH = 700
CELL_LENGTH = 16_000


def web_link(url: str | None) -> str | None:
    """The address if it is http or https, with nothing left in it that could end a link in any markup."""
    return quote(url, safe="%/:?#[]@!$&+,;=*") if url and WEB_ADDRESS.match(url) else None


def read_articles(
    store: Store, document_ids: Iterable[int], hide: Callable[[str], str]
) -> dict[int, Article]:
    rows = measures.read_documents(store, sorted(set(document_ids)), OPENING_LENGTH)
    return {row["document_id"]: Article(**_shown(row, hide)) for row in rows}


def read_messages(store: Store, report: Report, most: int, hide: Callable[[str], str]) -> list[Message]:
    """The documents of the first ranks, topic by topic; at most `most` of each."""
    topic_ids = [topic.topic_id for topic in report.hot[: report.top]]
    ids = [row["document_id"] for row in measures.read_topic_documents(store, report.scope, topic_ids, most)]
    rows = {row["document_id"]: row for row in measures.read_documents(store, ids, CELL_LENGTH + 1)}
    return [_message(rows[document_id], hide) for document_id in ids]


def _message(row: Row, hide: Callable[[str], str]) -> Message:
    text, shown = row["text"] or "", _shown(row, hide)
    shown["title"] = hide(row["title"] or "") or shown["title"]
    return Message(
        **shown,
        text=hide(text if len(text) <= CELL_LENGTH else text[:CELL_LENGTH] + "…"),
        kept={name: hide(value or "") for name, value in (row["kept"] or {}).items()},
    )


def _shown(row: Row, hide: Callable[[str], str]) -> Row:
    return {name: value for name, value in row.items() if name not in ("text", "kept")} | {
        "title": headline(hide(row["title"] or ""), hide((row["text"] or "")[:OPENING_LENGTH])),
        "url": web_link(row["url"]),
        "source": row["source"] and hide(row["source"]),
    }
