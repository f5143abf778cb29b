"""What the crawler remembers of a URL, and what one page says of another."""

from dataclasses import dataclass, field
from typing import Literal

from topictide.collect.limits import PageError
from topictide.documents import Document, Reject

Role = Literal[
    "source",  # The address that the user gave.
    "feed",  # A feed, a news sitemap or a JSON list.
    "sitemap",
    "index",  # Any page that does not look like an article.
    "next",  # A later page of a list.
    "article",  # It looks like one, or has proved to be one.
    "listed",  # A feed says that it is an article.
    "item",  # A feed's item that has no page of its own. It is never fetched.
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
    title: str | None = None  # From a feed, or the link's text if it reads like a headline.
    published: str | None = None  # From a feed, in ISO 8601: a day, or a time with its offset.
    freshness: float | None = None  # When it was published or changed, in Unix seconds.
    stamp: str = ""  # All that the list says about the page. When that changes, the page may have.
    guid: str | None = None
    text: str | None = None  # As a feed gives it.


@dataclass(slots=True)
class UrlRecord:
    """A row of the frontier: a URL, and what came of fetching it."""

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
    digest: str | None = None  # Of its page's text.
    listing: bytes | None = None  # Fingerprints of the links that it had when last read.
    visited: float | None = None
    failures: int = 0  # Runs in a row in which it failed.
    idle_visits: int = 0  # Visits in a row that found nothing new.
    guid: str | None = None  # A hash of its id in a feed.
    feed_text: str | None = (
        None  # Its text in a feed, until the page is tried. Empty if that became the document.
    )
    is_as_listed: bool = True  # Its page matched the title that a list gave it, or else had a date.
    text_length: int = 0
    checks: int = 0  # Times that its article has been fetched again to look for an unannounced edit.

    @property
    def is_stored(self) -> bool:
        """Whether it gave a document and is not known to have changed. Fetching it is only a check."""
        return self.state == "done" and self.canonical is not None and self.role != "source"


@dataclass
class Visit:
    """The result of fetching a URL. With no error and no kind, the page is unchanged."""

    url: str
    final_url: str
    may_be_private: bool  # For what it leads to.
    began_public: bool = False
    error: PageError | None = None
    kind: str | None = None
    links: list[Link] = field(default_factory=list)
    document: Document | None = None
    reason: str | None = None  # Why there is no document.
    needs_script: bool = False
    is_blank: bool = False  # The page is an error message or a wall, or has neither an article nor links.
    is_dated: bool = False  # The page itself states its time.
    canonical: str | None = None  # As the page declares it.
    parts: list[str] = field(default_factory=list)
    etag: str | None = None
    last_modified: str | None = None


@dataclass
class Changes:
    """What a round of a source's crawl has to store, all or nothing."""

    records: dict[str, UrlRecord] = field(default_factory=dict)
    # By their record's URL. None withdraws a page that an earlier round of this run gave.
    pages: dict[str, Document | None] = field(default_factory=dict)
    rejects: list[Reject] = field(default_factory=list)

    @property
    def documents(self) -> list[Document]:
        return [document for document in self.pages.values() if document]
