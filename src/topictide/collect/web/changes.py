"""Noticing from a list, without fetching an article, that the article may have changed."""

import struct
import zlib
from collections.abc import Iterable

from topictide.collect.web.entries import HOUR, Entry, Link

# A list that is wrong this many times in a row about an article's changing is no longer believed.
MOST_FALSE_ALARMS = 3
# Stories are corrected in their first days without a sign. One that is still listed is checked at this age.
CHECK_AFTER, CHECK_BEFORE = 6 * HOUR, 48 * HOUR
PAIR = struct.Struct("<II")


class Listing:
    """Fingerprints of the links on an index, and of what it said about each."""

    def __init__(self, packed: bytes) -> None:
        self._stamps = dict(PAIR.iter_unpack(packed))

    @staticmethod
    def pack(links: Iterable[Link]) -> bytes:
        return b"".join(PAIR.pack(_fingerprint(link.url), _fingerprint(link.stamp)) for link in links)

    def has(self, link: Link) -> bool:
        return _fingerprint(link.url) in self._stamps

    def differs_on(self, link: Link) -> bool:
        return self._stamps.get(_fingerprint(link.url)) not in (None, _fingerprint(link.stamp))


def is_announced(article: Entry, link: Link, before: Listing) -> bool:
    return before.differs_on(link) and article.idle_visits < MOST_FALSE_ALARMS


def is_due_a_check(article: Entry, now: float) -> bool:
    is_recent = now - article.freshness < CHECK_BEFORE
    return is_recent and not article.idle_visits and now - (article.visited or now) > CHECK_AFTER


def _fingerprint(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
