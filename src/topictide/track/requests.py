"""What a user asks to watch, from options or from a file of JSON lines."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from topictide.collect.files.opening import read_text
from topictide.errors import InputError
from topictide.text.normalise import normalise

LONGEST_PHRASE = 200
MOST_PHRASES = 200
MOST_SAMPLES = 200
MOST_WATCHES = 2_000
LONGEST_TEXT = 1_000_000
LONGEST_FILE = 20_000_000

Id = Annotated[int, msgspec.Meta(ge=1, le=2**63 - 1)]


class Request(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    samples: tuple[str | int, ...] = ()  # The ids that documents had in their files.
    documents: tuple[Id, ...] = ()
    texts: tuple[str, ...] = ()
    topic: Id | None = None
    keywords: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()

    def kind(self, other_samples: int = 0) -> Literal["samples", "topic", "keywords"]:
        """What the watch follows. Raises unless it is one thing, within the limits."""
        sample_count = len(self.samples) + len(self.documents) + len(self.texts) + other_samples
        if fault := self._fault(sample_count):
            raise InputError(f"watch {self.name[:LONGEST_PHRASE]!r}: {fault}")
        return "samples" if sample_count else "topic" if self.topic else "keywords"

    def _fault(self, sample_count: int) -> str | None:
        phrases = (*self.keywords, *self.required, *self.excluded)
        kinds = bool(sample_count) + bool(self.topic) + bool(self.keywords)
        if not self.name.strip() or len(self.name) > LONGEST_PHRASE:
            return f"a name has 1 to {LONGEST_PHRASE} characters"
        if not kinds and not self.required:
            return "give sample stories (--document, --text, --file, --url), a --topic or a --keyword"
        if kinds > 1:
            return "give only one of samples, a topic and keywords; required words can narrow any of them"
        if sample_count > MOST_SAMPLES:
            return f"over {MOST_SAMPLES} samples; a few typical ones are enough"
        if any(len(text) > LONGEST_TEXT for text in self.texts):
            return f"a sample has over {LONGEST_TEXT:,} characters"
        if len(phrases) > MOST_PHRASES:
            return f"over {MOST_PHRASES} keywords, required and excluded words"
        if any(len(phrase) > LONGEST_PHRASE or not normalise(phrase).strip() for phrase in phrases):
            return f"a keyword, required or excluded word has 1 to {LONGEST_PHRASE} characters"
        return None


def read_requests(path: Path) -> list[Request]:
    text = read_text(path, LONGEST_FILE + 2)
    if len(text) > LONGEST_FILE:
        raise InputError(f"{path}: over {LONGEST_FILE:,} characters; import it in parts")
    requests: dict[str, Request] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            request = msgspec.json.decode(line, type=Request)
            request.kind()
        except (msgspec.DecodeError, InputError) as error:
            raise InputError(f"{path}, line {number}: {error}") from error
        if requests.setdefault(request.name, request) is not request:
            raise InputError(f"{path}, line {number}: an earlier line has the name {request.name!r}")
        if len(requests) > MOST_WATCHES:
            raise InputError(f"{path}: over {MOST_WATCHES:,} watches")
    if not requests:
        raise InputError(
            f'{path} has no watches; write a line for each, as {{"name": "...", "samples": ["id"]}}'
        )
    return list(requests.values())
