"""A topic's documents and terms, in the form that describing works on."""

from collections.abc import Iterable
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


def term_of(term: str, word: str, kind: int) -> Term:
    """From a term as it is stored, and the word that people write for it."""
    if term == word:
        return Term(word, word, kind)
    root = term
    while not word.lower().startswith(root):
        root = root[:-1]
    # An accent or a full stop in the word can leave too little to search for.
    return Term(root if len(root) >= max(2, len(term) - 2) else word.lower(), word, kind)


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

    def headlines(self) -> list[Line]:
        """Its title, or the lines that could stand for it: the first, and after a flawed one the second."""
        if not self._headlines:
            title = self.title or self._parse()[0].title
            lines = self._headlines = [_judged(headline(title, None), 1.0)] if title else []
            for text, form in () if self.title else self.lead():
                if len(lines) == 2 or (lines and lines[0].form == 1):
                    break
                lines.append(_judged(shorten(text), form * LATER if title else form))
        return self._headlines


def _judged(text: str, form: float) -> Line:
    return Line(text, form * FLAWED ** flaws(text))


def as_terms_are_spelt(text: str, terms: Iterable[Term]) -> str:
    """The text, folded as its terms were if that is what it takes to find them. Most need no folding."""
    found = [term.word in text for term in islice(terms, 6)]
    return text if 3 * sum(found) >= 2 * len(found) else fold(text)


def most_central(members: list[Member], count: int) -> list[Member]:
    """The `count` nearest to the topic's centroid, still in time order."""
    if len(members) <= count:
        return members
    chosen = set(sorted(members, key=lambda member: -member.centrality)[:count])
    return [member for member in members if member in chosen]
