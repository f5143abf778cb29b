"""A topic's documents and terms, in the form that describing works on."""

from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from typing import NamedTuple

from topictide.describe.headlines import flaws, headline, shorten
from topictide.describe.sentences import Opening, sentences, split_opening
from topictide.text.normalise import fold

# Sentences of a document that may enter a summary; the first two may also be its title.
LEAD_SENTENCES = 3
# What is left of a line's rank for each flaw of form, and for each line before it in its document.
FLAWED, LATER = 0.6, 0.7


class Line(NamedTuple):
    text: str
    # Up to 1: how well it would serve, whatever it says.
    form: float


class Term(NamedTuple):
    # What all its spellings start with, in lower case: `cit` for city and cities.
    root: str
    word: str
    kind: int


# A topic's heaviest terms with their weights, the heaviest first.
Terms = dict[Term, float]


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
    _parsed: tuple[Opening, list[str]] | None = field(default=None, init=False)
    _headlines: list[Line] = field(default_factory=list, init=False)

    def _parse(self) -> tuple[Opening, list[str]]:
        if self._parsed is None:
            opening = split_opening(self.text)
            self._parsed = opening, sentences(opening.body, LEAD_SENTENCES)
        return self._parsed

    def prose(self) -> str:
        """Its title and the start of its text, with no dateline."""
        opening, _ = self._parse()
        return f"{self.title or opening.title}\n{opening.body}"

    def lead(self) -> list[Line]:
        """The sentences that could enter a summary."""
        opening, lead = self._parse()
        first = FLAWED if opening.is_run_on else 1.0
        return [Line(text, LATER**at if at else first) for at, text in enumerate(lead)]

    def headlines(self, most: int) -> list[Line]:
        """The first few lines that could stand for it. A title of its own is the only one."""
        title = self.title or self._parse()[0].title
        lines = self._headlines
        if title and not lines:
            lines.append(_judged(headline(title, None), 1.0))
        if not self.title and len(lines) < most:
            for text, form in self.lead()[len(lines) - bool(title) : most - bool(title)]:
                lines.append(_judged(shorten(text), form * LATER if title else form))
        return lines[:most]


def _judged(text: str, form: float) -> Line:
    return Line(text, form * FLAWED ** flaws(text))


def as_terms_are_spelt(text: str, terms: Terms) -> str:
    """The text, folded as its terms were if that is what it takes to find them. Most need no folding."""
    heaviest = [term.word for term in islice(terms, 6)]
    return text if 3 * sum(map(text.__contains__, heaviest)) >= 2 * len(heaviest) else fold(text)


def most_central(members: list[Member], count: int) -> list[Member]:
    """The `count` nearest to the topic's centroid, still in time order."""
    if len(members) <= count:
        return members
    chosen = set(sorted(members, key=lambda member: -member.centrality)[:count])
    return [member for member in members if member in chosen]
