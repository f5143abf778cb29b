"""Titles and summaries by TextRank: PageRank over lines, linked by the topic's terms that they share."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from topictide.describe.headlines import clip, flaws, room
from topictide.describe.members import Member, Term, most_central
from topictide.text.normalise import fold

DAMPING = 0.85
# Documents whose text is read for one title or summary. More finds a slightly better line, at linear cost.
MOST_READ = 10
MOST_TITLES = 60
SUMMARY_SENTENCES = 3
# In Chinese characters.
SUMMARY_LENGTH = 200
# A sentence repeats the summary if this share of its wording is there already.
REPEATED = 0.4
# What is left of a line's rank for each flaw of form, and for each line before it in its document.
FLAWED, LATER = 0.6, 0.8

_UNITS = re.compile(r"[a-z]+|[\u0f40-\u0fbc]+|\d+|\w")


def textrank(lines: Sequence[str], terms: Sequence[Term]) -> NDArray[np.float64]:
    """A rank for each line. The walk restarts at lines in proportion to the term weight that they hold."""
    roots = [term.root for term in terms]
    plain = [fold(line).lower() for line in lines]
    holds = np.frombuffer(bytes([root in line for line in plain for root in roots]), np.uint8)
    holds = holds.reshape(len(lines), len(roots))
    weighted = holds * np.array([term.weight for term in terms])
    lengths = np.log([len(line) + 2 for line in lines])
    restarts = weighted.sum(axis=1) / lengths + 1e-9
    links = weighted @ holds.T / (lengths[:, None] + lengths)
    links.flat[:: len(lines) + 1] = 0
    walk = links * (-DAMPING / (links.sum(axis=0) + 1e-9))
    walk.flat[:: len(lines) + 1] = 1
    return np.linalg.solve(walk, restarts)


def choose_title(members: list[Member], terms: Sequence[Term]) -> tuple[Member, str]:
    """The best line for these documents, and whose it is. Real titles are preferred to cut sentences."""
    titled = [member for member in members if member.title]
    is_titled = 3 * len(titled) >= len(members)
    read = most_central(titled, MOST_TITLES) if is_titled else most_central(members, MOST_READ)
    candidates = [(member, *line) for member in read for line in enumerate(member.headlines())]
    if len(read) == 1 or len(candidates) < 2:
        best = min(candidates, key=lambda each: flaws(each[2]), default=(members[0], 0, ""))
        return best[0], best[2]
    ranks = textrank([line for _, _, line in candidates], terms).tolist()
    scores = [
        rank * LATER**place * FLAWED ** flaws(line)
        for rank, (_, place, line) in zip(ranks, candidates, strict=True)
    ]
    member, _, line = candidates[scores.index(max(scores))]
    return member, line


def summarise(members: list[Member], terms: Sequence[Term]) -> str:
    """The best sentences that do not repeat each other, in time order."""
    read = most_central(members, MOST_READ)
    candidates = [line for member in read for line in enumerate(member.lead())]
    if not candidates:
        return ""
    lines = [line for _, line in candidates]
    most = room(lines[0], SUMMARY_LENGTH)
    if len(read) == 1:
        return _join(lines[:2], most)
    scores = textrank(lines, terms) * [LATER**place for place, _ in candidates]
    chosen: list[int] = []
    said: set[tuple[str, str]] = set()
    length = 0
    for index in np.argsort(-scores, kind="stable")[: 4 * SUMMARY_SENTENCES].tolist():
        if chosen and length + len(lines[index]) > most:
            continue
        wording = pairs(lines[index])
        if not chosen or len(wording & said) < REPEATED * min(len(wording), len(said)):
            chosen.append(index)
            said |= wording
            length += len(lines[index])
            if len(chosen) == SUMMARY_SENTENCES:
                break
    return _join([lines[index] for index in sorted(chosen)], most)


def pairs(line: str) -> set[tuple[str, str]]:
    """Its wording: neighbouring Chinese characters, words or syllables."""
    units = _UNITS.findall(line.lower())
    return set(zip(units, units[1:], strict=False))


def _join(lines: list[str], most: int) -> str:
    joined = lines[0]
    for line in lines[1:]:
        if len(joined) + len(line) <= most:
            joined += line if joined.rstrip("”」").endswith(("。", "！", "？")) else f" {line}"
    return clip(joined, most + SUMMARY_SENTENCES)
