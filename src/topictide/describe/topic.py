"""One topic's description, from a sample of its documents and its heaviest terms."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from topictide.describe.headlines import flaws, headline, shorten
from topictide.describe.members import Member, Term, Terms, as_terms_are_spelt, most_central
from topictide.describe.names import find_names
from topictide.describe.phrases import keywords, phrases
from topictide.describe.routine import is_routine
from topictide.describe.sentences import sentences, split_opening
from topictide.describe.textrank import choose_title, join, summarise

# Documents whose text is read, more in a larger topic. More finds a slightly better line, at linear cost.
LEAST_READ, MOST_READ = 3, 30
READ_FOR_THREAD, READ_FOR_DAY = 4, 2
MOST_THREADS = 8
# A topic has a timeline once it has this many texts on this many days.
LEAST_TEXTS, LEAST_DAYS = 5, 3
MOST_DAYS = 15


class Thread(NamedTuple):
    title: str
    document_count: int


class Day(NamedTuple):
    day: date
    document_id: int
    headline: str
    document_count: int


class Description(NamedTuple):
    title: str
    summary: str
    keywords: list[str]
    people: list[str]
    places: list[str]
    organisations: list[str]
    is_routine: bool
    timeline: Sequence[Day] = ()
    threads: Sequence[Thread] = ()


def describe_text(title: str, text: str, terms: list[Term]) -> Description:
    """A topic of one text, as most are. It has nothing to rank, and its first sound line is its title."""
    carried, body, _ = split_opening(text)
    lead = sentences(body, 2)
    prose = as_terms_are_spelt(f"{title or carried}\n{body}", terms)
    found = phrases(prose, terms, is_small=True)
    line = headline(title or carried, None) if title or carried else shorten(lead[0]) if lead else ""
    if not title and len(lead) > 1 and flaws(line):
        other = shorten(lead[not carried])
        line = other if not flaws(other) and any(term.word in other for term in terms[:3]) else line
    people, places, organisations = find_names(prose, found)
    return Description(line, join(lead), keywords(prose, found), people, places, organisations, False)


def describe_topic(members: list[Member], terms: Terms, *, is_form: bool) -> Description:
    """All but its threads. Members are in time order, and at least one is not a reprint."""
    originals = [member for member in members if member.copies]
    count = min(MOST_READ, LEAST_READ + len(originals) // 6)
    read, is_small = most_central(originals, count), len(originals) <= 2
    text = as_terms_are_spelt("\n".join([member.prose() for member in read]), terms)
    found = phrases(text, terms, is_small=is_small)
    people, places, organisations = find_names(text, found)
    routine = is_form or is_routine([member.text or member.title for member in members])
    return Description(
        choose_title(originals, terms, max(count, len(originals) // 4), for_all=True)[1],
        # Two documents cannot outvote each other, and one reads better than a mixture.
        summarise(most_central(read, 1) if is_small else read, terms),
        keywords(text, found),
        people,
        places,
        organisations,
        routine,
        timeline(originals, terms) if len(originals) >= LEAST_TEXTS and not routine else (),
    )


def rank_threads(threads: Sequence[tuple[list[Member], Terms]], scale: float) -> list[Thread]:
    """The largest threads, each given as its members and terms. A sampled document stands for `scale`."""
    sized = [(sum(member.copies for member in members), members, terms) for members, terms in threads]
    largest = sorted((each for each in sized if len(each[1]) > 1), key=lambda each: -each[0])[:MOST_THREADS]
    if len(largest) < 2:
        return []
    counts: defaultdict[str, int] = defaultdict(int)
    for size, members, terms in largest:
        counts[choose_title(members, terms, READ_FOR_THREAD)[1]] += int(size * scale)
    return sorted((Thread(*each) for each in counts.items()), key=lambda thread: -thread.document_count)


def timeline(members: list[Member], terms: Terms) -> list[Day]:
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
        member, line = choose_title(days[day], terms, READ_FOR_DAY)
        entries.setdefault(line, Day(day, member.document_id, line, member.day_count))
    return list(entries.values()) if len(entries) > 1 else []
