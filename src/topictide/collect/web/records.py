"""What the crawler remembers of a URL, and what one page says of another."""

from dataclasses import dataclass
from typing import Literal

Role = Literal[
    "source",  # The address that the user gave.
    "feed",  # A feed, a news sitemap or a JSON list.
    "sitemap",
    "index",  # Any page that does not look like an article.
    "next",  # A later page of a list.
    "article",  # It looks like one, or has proved to be one.
    "listed",  # A feed says that it is an article.
    "mapped",  # A sitemap names it, and nothing more is known.
]
State = Literal["waiting", "done", "failed", "rejected"]

ARTICLE_ROLES = ("article", "listed", "mapped")
HOUR = 3600.0
DAY = 24 * HOUR


@dataclass(slots=True)
class Link:
    url: str
    role: Role
    title: str | None = None  # Only from a feed, as is `published`.
    published: str | None = None  # ISO 8601: a day, or a time with its offset.
    freshness: float | None = None  # When it was published or changed, in Unix seconds.
    stamp: str = ""  # All that the list says about the page. When that changes, the page may have.


@dataclass(slots=True)
class UrlRecord:
    """A row of the frontier."""

    url: str
    role: Role
    shape: str
    state: State = "waiting"
    parent_shape: str | None = None
    depth: int = 0
    page_number: int = 1  # Its place in a paginated list.
    is_leaf: bool = False  # Its links are not followed.
    is_backlog: bool = True  # It was on the site before the crawler came, so finding it does not date it.
    may_leave: bool = False  # It may be on, or redirect to, another site.
    may_be_private: bool = False  # No public page is on the way to it.
    freshness: float = 0.0  # A guess at when it was published, in Unix seconds.
    title: str | None = None
    published: str | None = None
    canonical: str | None = None  # The address of its document, if it gave one.
    etag: str | None = None
    last_modified: str | None = None
    digest: str | None = None  # Of its document's words.
    listing: bytes | None = None  # Fingerprints of the links that it had when last read.
    visited: float | None = None
    failures: int = 0  # Runs in a row in which it failed.
    idle_visits: int = 0  # Visits in a row that found nothing new.
