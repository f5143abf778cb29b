"""Titles and summaries by TextRank: PageRank over lines, linked by the topic's terms that they share."""

import math
import re
from collections.abc import Sequence
from itertools import compress, islice, pairwise

import numpy as np

from topictide.describe.headlines import clip, room
from topictide.describe.members import Line, Member, Terms, as_terms_are_spelt, most_central

DAMPING = 0.85
# Titles that TextRank chooses among. More finds a slightly better one, at quadratic cost.
MOST_TITLES = 60
SUMMARY_SENTENCES = 3
# In Chinese characters.
SUMMARY_LENGTH = 200
# A sentence repeats the summary if this share of its wording is there already.
REPEATED = 0.4
# Lines are compared on this many of the topic's terms.
RANKED_TERMS = 16

_UNITS = re.compile(r"[\w\u0f40-\u0fbc]+")


def textrank(lines: Sequence[Line], terms: Terms, *, linked: bool = True) -> list[float]:
    """A rank for each line, times its form. The walk restarts at lines by the term weight that they hold.

    Links say nothing among the lines of one or two documents, and without them the restarts are the ranks.
    """
    roots = [term.root for term in islice(terms, RANKED_TERMS)]
    weights = list(islice(terms.values(), RANKED_TERMS))
    plain = as_terms_are_spelt("\n".join([line.text for line in lines]), terms).lower().split("\n")
    if not linked:
        return [
            form * (1e-9 + sum(compress(weights, map(text.__contains__, roots)))) / math.log(len(text) + 2)
            for text, (_, form) in zip(plain, lines, strict=True)
        ]
    holds = np.frombuffer(bytes([root in text for text in plain for root in roots]), np.uint8)
    holds = holds.reshape(len(lines), len(roots))
    weighted = holds * np.array(weights)
    lengths = np.log([len(text) + 2 for text in plain])
    links = weighted @ holds.T / (lengths[:, None] + lengths)
    links.flat[:: len(lines) + 1] = 0
    walk = links * (-DAMPING / (links.sum(axis=0) + 1e-9))
    walk.flat[:: len(lines) + 1] = 1
    ranks = np.linalg.solve(walk, weighted.sum(axis=1) / lengths + 1e-9)
    # Rounding keeps the choice between equal lines the same on every machine.
    return [round(rank * form, 9) for rank, (_, form) in zip(ranks.tolist(), lines, strict=True)]


def choose_title(members: list[Member], terms: Terms, most_read: int) -> tuple[Member, str]:
    """The best line for these documents, and whose it is. Text is read only where titles are scarce."""
    for text, form in members[0].headlines(1) if len(members) == 1 else ():
        if form == 1 and any(term.word in text for term in terms):
            return members[0], text
    titled = [member for member in members if member.title]
    read = (
        most_central(titled, MOST_TITLES)
        if 3 * len(titled) >= len(members)
        else most_central(members, most_read)
    )
    candidates = [(member, line) for member in read for line in member.headlines(2)]
    if not candidates:
        return members[0], ""
    lines = [line for _, line in candidates]
    ranks = textrank(lines, terms, linked=len(read) > 2)
    member, line = candidates[ranks.index(max(ranks))]
    return member, line.text


def summarise(members: list[Member], terms: Terms) -> str:
    """The best sentences that do not repeat each other, in time order. One document gives its first two."""
    leads = [line for member in members for line in member.lead()]
    if not leads:
        return ""
    lines = [line.text for line in leads]
    most = room(lines[0], SUMMARY_LENGTH)
    if len(members) == 1:
        return _join(list(dict.fromkeys(lines))[:2], most)
    ranks = textrank(leads, terms, linked=len(members) > 2)
    chosen: list[int] = []
    said: set[tuple[str, str]] = set()
    length = 0
    for index in sorted(range(len(lines)), key=ranks.__getitem__, reverse=True)[: 3 * SUMMARY_SENTENCES]:
        if chosen and length + len(lines[index]) > most:
            continue
        wording = _pairs(lines[index])
        if not chosen or len(wording & said) < REPEATED * min(len(wording), len(said)):
            chosen.append(index)
            said |= wording
            length += len(lines[index])
            if len(chosen) == SUMMARY_SENTENCES:
                break
    return _join([lines[index] for index in sorted(chosen)], most)


def _pairs(line: str) -> set[tuple[str, str]]:
    """Its wording: neighbouring Chinese characters, words or syllables."""
    is_chinese = room(line, 1) == 1
    return set(pairwise(line if is_chinese else _UNITS.findall(line.lower())))


def _join(lines: list[str], most: int) -> str:
    joined = lines[0]
    for line in lines[1:]:
        if len(joined) + len(line) <= most:
            joined += line if joined.rstrip("”」").endswith(("。", "！", "？")) else f" {line}"
    return clip(joined, most + SUMMARY_SENTENCES)
