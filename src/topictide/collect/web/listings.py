"""What feeds, sitemaps and JSON lists have in common: items with an address, a title and times."""

import html
import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from topictide.collect.times import parse_time
from topictide.collect.web.entries import Link, Role
from topictide.collect.web.urls import normalise_url

LONGEST_TITLE = 1000
# Lists dress their titles in these. Anything else in angle brackets is the title's own text.
DRESSING = re.compile(r"</?(b|i|em|strong|font|span|br|p|sub|sup)\b[^<>]*>", re.IGNORECASE)


@dataclass(frozen=True)
class Item:
    """As the list wrote it."""

    link: str
    role: Role
    title: str = ""
    published: str = ""
    modified: str = ""
    summary: str = ""


def links_of(items: list[Item], base: str, now: datetime) -> list[Link]:
    return [
        _link(item, url, now)
        for item in items
        if item.link.strip() and (url := normalise_url(item.link, base))
    ]


def _link(item: Item, url: str, now: datetime) -> Link:
    title = " ".join(DRESSING.sub("", html.unescape(item.title[:LONGEST_TITLE])).split())
    title = title.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair.
    published, has_time = _moment(item.published, now)
    latest = published or _moment(item.modified, now)[0]
    # Some systems mark a correction only by a new publication time. "3 hours ago" changes by itself.
    fixed_time = item.published if parse_time(item.published) else ""
    return Link(
        url,
        item.role,
        title=title or None,
        published=(published if has_time else published.date()).isoformat() if published else None,
        freshness=latest.timestamp() if latest else None,
        stamp="\n".join((title, item.modified or fixed_time, item.summary)),
    )


def _moment(text: str, now: datetime) -> tuple[datetime | None, bool]:
    stated = parse_time(text, now=now) if text else None
    if stated and now.tzinfo and (moment := stated.in_zone(now.tzinfo)) < now + timedelta(days=1):
        return moment, stated.has_time
    return None, False
