"""What makes a page or row the same document as a stored one: hashes, which outlive dropped text."""

import hashlib
from collections import Counter
from dataclasses import dataclass

from xxhash import xxh3_64_intdigest

from topictide.documents import Document


@dataclass(slots=True)
class Entry:
    """A document on its way into the store. It is the stored one that shares either key."""

    document: Document
    origin: str | None
    key: int
    title_key: int | None
    text_hash: int | None
    sender_hash: int | None = None


def page_entry(document: Document, origin: str | None) -> Entry:
    return Entry(document, origin, _hash("page", document.url), None, _text_hash(document))


class FileEntries:
    """Identifies the rows of one file, which must come in order."""

    def __init__(self, origin: str, sender_key: bytes) -> None:
        self.origin = origin
        self.sender_key = sender_key
        self.occurrences: Counter[int] = Counter()

    def entry(
        self, document: Document, *, is_time_relative: bool = False, is_id_row_number: bool = False
    ) -> Entry:
        text_hash, sender_hash = _text_hash(document), self._sender_hash(document.author)
        # The time as written, so that correcting a zone makes no new documents. A relative one drifts.
        at = None if is_time_relative else document.published_at
        time = at and at.isoformat()[: len("2019-11-16T10:00:00")]
        # The next export numbers the same rows differently.
        if document.external_id is None or is_id_row_number:
            content = _hash(document.title, text_hash, time, document.url, document.source, sender_hash)
            self.occurrences[content] += 1
            key = _hash("content", content, self.occurrences[content])
        else:
            key = _hash("id", document.external_id, text_hash or document.title)
        has_title_key = document.external_id and time and document.title
        title_key = _hash("title", document.external_id, time, document.title) if has_title_key else None
        return Entry(document, self.origin, key, title_key, text_hash, sender_hash)

    def _sender_hash(self, author: str | None) -> int | None:
        if not author:
            return None
        return int.from_bytes(hashlib.blake2b(author.encode(), key=self.sender_key, digest_size=8).digest())


def _text_hash(document: Document) -> int | None:
    return xxh3_64_intdigest(document.text.encode()) if document.text else None


def _hash(*parts: object) -> int:
    return xxh3_64_intdigest("\0".join(map(str, parts)).encode())
