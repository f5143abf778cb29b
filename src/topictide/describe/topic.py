"""One topic's description, from a sample of its documents and its heaviest terms."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from topictide.describe.members import Member, Term, most_central
from topictide.describe.names import find_names
from topictide.describe.phrases import phrases
from topictide.describe.routine import is_routine
from topictide.describe.textrank import MOST_READ, choose_title, summarise
from topictide.text.normalise import fold
from topictide.text.tokens import Kind

KEYWORDS = 8
MOST_THREADS = 8
# A topic has a timeline once it has news on this many days, and the timeline has at most that many.
LEAST_DAYS, MOST_DAYS = 3, 15


class Thread(NamedTuple):
    title: str
    document_count: int


class Day(NamedTuple):
    day: date
    document_id: int
    headline: str
    document_count: int


@dataclass(slots=True)
class Description:
    title: str
    summary: str
    keywords: list[str]
    people: list[str]
    places: list[str]
    organisations: list[str]
    is_routine: bool = False
    threads: list[Thread] = field(default_factory=list)
    timeline: list[Day] = field(default_factory=list)


def describe_topic(members: list[Member], terms: Sequence[Term]) -> Description:
    """All but its threads. Members are in time order, and at least one is not a reprint."""
    originals = [member for member in members if member.copies]
    read = most_central(originals, MOST_READ)
    text = fold("\n".join([f"{member.heading()}\n{member.body()}" for member in read]))
    found = list(phrases(text, terms))
    names = find_names(text, found)
    return Description(
        choose_title(originals, terms)[1],
        summarise(read, terms),
        [phrase.text for phrase in found[:KEYWORDS]],
        names[Kind.PERSON],
        names[Kind.PLACE],
        names[Kind.ORGANISATION],
        is_routine([member.text or member.title for member in members]),
        timeline=timeline(originals, terms),
    )


def rank_threads(threads: Sequence[tuple[list[Member], Sequence[Term]]], scale: float) -> list[Thread]:
    """The largest threads, each given as its members and terms. A sampled document stands for `scale`."""
    sized = [(sum(member.copies for member in members), members, terms) for members, terms in threads]
    largest = sorted((each for each in sized if len(each[1]) > 1), key=lambda each: -each[0])[:MOST_THREADS]
    if len(largest) < 2:
        return []
    counts: defaultdict[str, int] = defaultdict(int)
    for size, members, terms in largest:
        counts[choose_title(members, terms)[1]] += int(size * scale)
    return sorted((Thread(*each) for each in counts.items()), key=lambda thread: -thread.document_count)


def timeline(members: list[Member], terms: Sequence[Term]) -> list[Day]:
    """The first day, the last and the busiest between, each with its best headline."""
    days: defaultdict[date, list[Member]] = defaultdict(list)
    for member in members:
        if member.day:
            days[member.day].append(member)
    if len(days) < LEAST_DAYS:
        return []
    first, *between, last = sorted(days)
    between.sort(key=lambda day: (-days[day][0].day_count, -max(member.centrality for member in days[day])))
    entries: dict[str, Day] = {}
    for day in sorted([first, *between[: MOST_DAYS - 2], last]):
        member, line = choose_title(most_central(days[day], 4), terms)
        entries.setdefault(line, Day(day, member.document_id, line, member.day_count))
    return list(entries.values()) if len(entries) > 1 else []
