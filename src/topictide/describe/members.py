"""A topic's documents and terms, in the form that describing works on."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from topictide.describe.headlines import headline, shorten
from topictide.describe.sentences import sentences, split_opening

# Sentences of a document that may enter a summary; the first two may also be its title.
LEAD_SENTENCES = 3


class Term(NamedTuple):
    """One of a topic's heaviest terms."""

    # What all its spellings start with, in lower case: `cit` for city and cities.
    root: str
    word: str
    kind: int
    weight: float


@dataclass(slots=True, eq=False)
class Member:
    """A document of a topic. Its text is parsed when first needed: that of most members never is."""

    document_id: int
    title: str
    text: str
    day: date | None = None
    # The topic's documents on that day.
    day_count: int = 1
    # The sampled documents that it stands for: itself and its reprints. A reprint has 0.
    copies: int = 1
    # How near it is to the topic's centroid.
    centrality: float = 0.0
    _opening: tuple[str, str, list[str]] | None = field(default=None, init=False)

    def _parsed(self) -> tuple[str, str, list[str]]:
        if self._opening is None:
            carried, body = split_opening(self.text)
            self._opening = self.title or carried, body, sentences(body, LEAD_SENTENCES)
        return self._opening

    def heading(self) -> str:
        """Its title, or the one at the head of its text; else empty."""
        return self.title or self._parsed()[0]

    def body(self) -> str:
        return self._parsed()[1]

    def lead(self) -> list[str]:
        return self._parsed()[2]

    def headlines(self) -> list[str]:
        """The lines that could stand for it, the likeliest first."""
        if self.title:
            return [headline(self.title, None)]
        heading, _, lead = self._parsed()
        lines = [shorten(sentence) for sentence in lead[:2]]
        return [headline(heading, None), *lines[:1]] if heading else lines


def most_central(members: list[Member], count: int) -> list[Member]:
    """The `count` nearest to the topic's centroid, still in time order."""
    if len(members) <= count:
        return members
    chosen = set(sorted(members, key=lambda member: -member.centrality)[:count])
    return [member for member in members if member in chosen]
