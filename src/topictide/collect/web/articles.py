"""From a cleaned page, its later parts and what a feed said of it, to a document."""

import re
from collections.abc import Sequence
from datetime import timedelta, tzinfo

from topictide.collect.clean.page import Page
from topictide.collect.times import StatedTime, parse_time
from topictide.collect.web.entries import Entry
from topictide.documents import Document

# A feed's time further than this from the page's is the time of some later change.
SAME_MOMENT = timedelta(hours=36)
PAGE_MARK = re.compile(
    r"[(（\[【]\s*[\d一二三四五六七八九十/]{1,5}\s*[)）\]】]|第\w{1,3}[页頁]|\bpage \d+( of \d+)?", re.I
)


def is_same_article(first: Page, other: Page) -> bool:
    """The titles of one article's parts differ by a page number or a suffix at most."""
    one, another = sorted(
        (re.sub(r"\W", "", PAGE_MARK.sub("", page.title)) for page in (first, other)), key=len
    )
    return another.startswith(one) and not (one[-1:].isdigit() and another[len(one) :][:1].isdigit())


def document_of(parts: Sequence[Page], url: str, entry: Entry, zone: tzinfo) -> Document:
    first = parts[0]
    published = _best_time(first.published, parse_time(entry.published), zone)
    return Document(
        title=first.title or entry.title or "",
        text=_joined([part.text for part in parts]),
        keywords=first.keywords,
        description=first.description,
        published_at=published.in_zone(zone) if published else None,
        has_time=bool(published and published.has_time),
        url=url,
    )


def _joined(texts: list[str]) -> str:
    """Later parts repeat the standfirst and the credits."""
    lines = texts[0].split("\n")
    for text in texts[1:]:
        seen = set(lines)
        lines += [line for line in text.split("\n") if line and line not in seen]
    return "\n".join(lines)


def _best_time(own: StatedTime | None, listed: StatedTime | None, zone: tzinfo) -> StatedTime | None:
    """The page's own time, unless the feed gives the same moment more exactly."""
    if not own or not listed:
        return own or listed
    is_vague = not own.has_time or not own.value.tzinfo or own.is_relative
    is_same = abs(own.in_zone(zone) - listed.in_zone(zone)) <= SAME_MOMENT
    return listed if is_vague and is_same and listed.has_time else own
