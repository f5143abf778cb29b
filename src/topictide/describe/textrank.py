"""Titles and summaries by TextRank: PageRank over lines, linked by the topic's terms that they share."""

import math
import re
from collections.abc import Sequence
from itertools import compress, islice, pairwise

import numpy as np
import rjieba

from topictide.describe.headlines import LENGTH, clip, room
from topictide.describe.members import Line, Member, Terms, as_terms_are_spelt, most_central
from topictide.text.languages.supported import STOP_WORDS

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
# A topic's title is weighed by how its wording lasts through the topic's stages. This many character pairs or
# words that do not last divide its rank by e. Fewer give shorter, blander titles.
PASSING_PAIRS, PASSING_WORDS = 20, 8
STAGES, READ_FOR_STAGE, STAGE_LENGTH = 5, 6, 200
# What is left of the rank of a Chinese line that is no whole sentence, or that gives an hour.
UNTELLING = 0.2

_UNITS = re.compile(r"[\w\u0f40-\u0fbc]+")
# An hour, or a colon after which the line was cut.
_BULLETIN = re.compile(r"\d时|[：:].{0,2}$")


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


def choose_title(
    members: list[Member], terms: Terms, most_read: int, *, for_all: bool = False
) -> tuple[Member, str]:
    """The best line for these documents, and whose it is. Text is read only where titles are scarce."""
    titled = [member for member in members if member.title]
    read = (
        most_central(titled, MOST_TITLES)
        if 3 * len(titled) >= len(members)
        else most_central(members, most_read)
    )
    candidates = [(member, line) for member in read for line in member.headlines()]
    if len(candidates) < 2:
        return next(((member, line.text) for member, line in candidates), (members[0], ""))
    lines = [line for _, line in candidates]
    ranks = textrank(lines, terms, linked=len(read) > 2)
    is_long = for_all and len(members) >= 2 * STAGES
    if is_long:
        ranks = [rank * _telling(line.text) for rank, line in zip(ranks, lines, strict=True)]
    best = sorted(range(len(lines)), key=ranks.__getitem__, reverse=True)[: max(STAGES, len(lines) // 2)]
    if is_long:
        stages = _stages(members)
        best.sort(key=lambda at: -ranks[at] * _lasting(lines[at].text, stages))
    member, line = candidates[best[0]]
    return member, line.text


def _stages(members: list[Member]) -> list[str]:
    """How a few documents open, in each of a topic's stages: equal parts of it, in time order."""
    some = members[:: len(members) // (STAGES * READ_FOR_STAGE) + 1]
    parts = (some[len(some) * at // STAGES : len(some) * (at + 1) // STAGES] for at in range(STAGES))
    return [
        "\n".join([f"{each.title}\n{each.text[:STAGE_LENGTH]}" for each in part]).lower() for part in parts
    ]


def _lasting(line: str, stages: list[str]) -> float:
    """Up to 1: how much of a line's wording every stage has. An episode's is in one stage, as junk's is."""
    if room(line, 1) == 1:
        units, patience = list(map("".join, pairwise(line.lower()))), PASSING_PAIRS
    else:
        units, patience = [w for w in _UNITS.findall(line.lower()) if w not in STOP_WORDS], PASSING_WORDS
    found = sum([sum(map(stage.__contains__, units)) for stage in stages]) / STAGES
    share = found / max(len(units), 1)
    return share**2 * math.exp((found - len(units)) / patience)


def _telling(line: str) -> float:
    """A bare name lasts best of all, and so does a bulletin's formula, but neither says what happened."""
    if room(line, 1) > 1:
        return 1.0
    has_verb = any(tag[0] in "vil" for _, tag in rjieba.tag(line, False))  # Idioms and set phrases too.
    return 1.0 if has_verb and len(line) >= LENGTH // 4 and not _BULLETIN.search(line) else UNTELLING


def summarise(members: list[Member], terms: Terms) -> str:
    """The best sentences that do not repeat each other, in time order. One document gives its first two."""
    leads = [line for member in members for line in member.lead()]
    lines = [line.text for line in leads]
    if len(members) == 1 or not lines:
        return join(lines[:2])
    most = room(lines[0], SUMMARY_LENGTH)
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
    return join([lines[index] for index in sorted(chosen)])


def is_restated(line: str, other: str) -> bool:
    """Whether a line adds next to nothing to the other."""
    wording = _pairs(line)
    return 10 * len(wording - _pairs(other)) <= len(wording)


def _pairs(line: str) -> set[tuple[str, str]]:
    """Its wording: neighbouring Chinese characters, words or syllables."""
    is_chinese = room(line, 1) == 1
    return set(pairwise(line if is_chinese else _UNITS.findall(line.lower())))


def join(lines: list[str]) -> str:
    """Sentences as a summary, without those that do not fit."""
    joined = lines[0] if lines else ""
    most = room(joined, SUMMARY_LENGTH)
    for line in lines[1:]:
        if len(joined) + len(line) <= most and line != joined:
            joined += line if joined.rstrip("”」").endswith(("。", "！", "？")) else f" {line}"
    return clip(joined, most + SUMMARY_SENTENCES)
