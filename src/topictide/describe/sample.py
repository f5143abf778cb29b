"""A sample of a group's documents with the group's top terms: what every part of describing works on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import islice, pairwise
from typing import NamedTuple

from topictide.describe.headlines import clean_title, count_flaws, main_part, shorten
from topictide.describe.sentences import Opening, sentences, split_opening
from topictide.text.normalise import fold

# Sentences of a document that may enter a summary; the first two may also be its title.
LEAD_SENTENCES = 3
# What is left of a line's rank for each flaw of form, and for each line before it in its document.
FLAWED, LATER = 0.6, 0.7


class Term(NamedTuple):
    # What all its spellings start with, in lower case: `cit` for city and cities.
    root: str
    word: str
    kind: int


# Terms with their weights, the highest first.
Terms = dict[Term, float]


def terms_by_id(term_ids: list[int], terms: list[str], words: list[str], kinds: list[int]) -> dict[int, Term]:
    """Make a `Term` of each stored term and the word that people write for it."""
    return dict(zip(term_ids, map(_term, terms, words, kinds), strict=True))


def _term(term: str, word: str, kind: int) -> Term:
    if term == word:
        return Term(word, word, kind)
    root = term
    while not word.lower().startswith(root):
        root = root[:-1]
    # An accent or a full stop in the word can leave too little to search for.
    return Term(root if len(root) >= max(2, len(term) - 2) else word.lower(), word, kind)


class Line(NamedTuple):
    text: str
    # From 0 to 1: how well it reads alone, whatever it says.
    form: float


@dataclass(slots=True, eq=False)
class Member:
    """A sampled document. Its text is parsed when first needed, which for most members is never."""

    document_id: int
    title: str
    text: str
    day: date | None = None
    # The group's documents on that day, sampled or not.
    day_count: int = 1
    # From 0 to 1: how near its terms are to the group's centroid.
    centrality: float = 0.0
    # Its top terms, the highest first.
    term_ids: list[int] = field(default_factory=list)
    _opening: Opening | None = field(default=None, init=False)
    _lead: list[str] | None = field(default=None, init=False)
    _headlines: list[Line] | None = field(default=None, init=False)

    def opening(self) -> Opening:
        if self._opening is None:
            self._opening = split_opening(self.text)
        return self._opening

    def prose(self) -> str:
        """Its title and the start of its text, in plain words and with no dateline."""
        return f"{clean_title(self.title) or self.opening().title}\n{self.opening().body}"

    def lead(self) -> list[Line]:
        """The sentences that could enter a summary."""
        if self._lead is None:
            self._lead = sentences(self.opening().body, LEAD_SENTENCES)
        first = FLAWED if self.opening().is_run_on else 1.0
        return [Line(text, LATER**at if at else first) for at, text in enumerate(self._lead)]

    def headlines(self) -> list[Line]:
        """Its title. If it has none, its first line, and after a flawed one the second too."""
        if self._headlines is None:
            own = main_part(clean_title(self.title))
            title = own or self.opening().title
            lines = self._headlines = [_scored(title, 1.0)] if title else []
            if not own and not (lines and lines[0].form == 1):
                for text, form in self.lead()[: 2 - len(lines)]:
                    lines.append(_scored(shorten(text), form * LATER if title else form))
                    if lines[0].form == 1:
                        break
        return self._headlines


def _scored(text: str, form: float) -> Line:
    return Line(text, form * FLAWED ** count_flaws(text))


class Sample(NamedTuple):
    # In time order, with undated documents last.
    members: list[Member]
    terms: Terms
    language: str | None = None


class SampleBatch(NamedTuple):
    """The samples of several groups as plain lists, which pass quickly to another process."""

    group_ids: list[int]
    languages: list[str | None]
    # Group i has the rows `starts[i]:starts[i + 1]` of these columns, which are the fields of `Member`.
    starts: list[int]
    members: list[list]
    # Each group's top terms and their weights.
    term_ids: list[list[int]]
    weights: list[list[float]]
    # Columns of term ids, terms, words and kinds.
    vocabulary: list[list]

    def samples(self) -> Iterator[tuple[int, Sample]]:
        terms, members = terms_by_id(*self.vocabulary), list(map(Member, *self.members))
        for at, (start, end) in enumerate(pairwise(self.starts)):
            top = dict(zip(map(terms.__getitem__, self.term_ids[at]), self.weights[at], strict=True))
            yield self.group_ids[at], Sample(members[start:end], top, self.languages[at])


def as_terms_are_spelt(text: str, terms: Iterable[Term]) -> str:
    """The text, folded as its terms were if they cannot be found otherwise. Most text needs no folding."""
    found = [term.word in text for term in islice(terms, 6)]
    return text if 3 * sum(found) >= 2 * len(found) else fold(text)


def most_central(members: list[Member], count: int) -> list[Member]:
    """The `count` members nearest to the group's centroid, still in time order."""
    if len(members) <= count:
        return members
    chosen = set(sorted(members, key=lambda member: -member.centrality)[:count])
    return [member for member in members if member in chosen]


def without_copies(members: list[Member]) -> list[Member]:
    """The first of each set of members that open with the same words and figures."""
    distinct: dict[tuple[str, str], Member] = {}
    for member in members:
        distinct.setdefault((member.title, member.text[:200]), member)
    return list(distinct.values())
