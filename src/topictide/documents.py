"""What collection yields, and the rest of the library reads."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(slots=True)
class Document:
    """An article, post or message. Only a title or a text is required."""

    title: str = ""
    text: str = ""
    keywords: tuple[str, ...] = ()
    description: str = ""
    published_at: datetime | None = None  # Always with a zone.
    has_time: bool = False  # False when only the day is known.
    external_id: str | None = None
    url: str | None = None
    source: str | None = None
    author: str | None = field(default=None, repr=False)  # Reaches the store only as a keyed hash.
    likes: int | None = None
    dislikes: int | None = None
    kept: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Reject:
    """A page or row that was not stored. Neither field quotes its content."""

    place: str
    reason: str
