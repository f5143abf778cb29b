"""Titles and summaries by TextRank: PageRank over lines, linked by the group's terms that they share.

Ours are the restarts by term weight, and the factors for a line's form, its names and how its wording lasts.
"""

import math
import re
from collections.abc import Sequence
from itertools import compress, islice, pairwise

import numpy as np

from topictide.describe.headlines import (
    LENGTH,
    UNCLOSED,
    WORD,
    clip,
    is_chinese,
    is_restated,
    room,
    without_title,
    wording,
)
from topictide.describe.sample import FLAWED, Line, Member, Terms, as_terms_are_spelt, most_central
from topictide.text.languages import dictionary
from topictide.text.languages.supported import STOP_WORDS
from topictide.text.scripts import HAN
from topictide.text.tokens import Kind

DAMPING = 0.85
# Titles that TextRank chooses among. More finds a slightly better one, at quadratic cost.
MOST_TITLES = 60
SUMMARY_SENTENCES = 3
# In Chinese characters.
SUMMARY_LENGTH = 200
# A sentence repeats the summary if this share of its wording is there already.
REPEATED = 0.4
# Lines are compared on this many of the group's terms.
RANKED_TERMS = 16
# A story's title is weighed by how its wording lasts through the story's stages. This many character pairs or
# words that do not last divide its rank by e. Fewer give shorter, blander titles.
PASSING_PAIRS, PASSING_WORDS = 40, 16
STAGES, READ_FOR_STAGE, STAGE_LENGTH = 5, 6, 200
# What is left of the rank of a title that says nothing happened, or names nobody and nowhere.
NO_EVENT, NO_NAME = 0.2, 0.4
# A title gains by this power of its day's documents: a story is known by its peak.
BUSY_DAY = 0.3
# A campaign is carried out by this many bodies, in this share of the texts. Lower takes one story for many.
LEAST_BODIES, CAMPAIGN_SHARE = 3, 0.25

_CARRIES_OUT = re.compile("开展|举办")
# A body, and what it carries out.
_LOCAL = re.compile(
    rf"([^，]{{2,30}}?)((?:{_CARRIES_OUT.pattern})[^，；！]{{2,}}?(?:活动|宣传|行动|演练|检查|慰问))(?!\w)"
)
# A post's chatter: a hashtag or a title set off by a space, or an end that is no full stop.
_CHATTER = re.compile(f"[{HAN}] [{HAN}]|[{HAN}！？]$|[{HAN}][?!]")
# An hour, or a colon after which the line was cut.
_BULLETIN = re.compile(r"\d时|[：:].{0,2}$")


def textrank(lines: Sequence[Line], terms: Terms, *, linked: bool = True) -> list[float]:
    """Rank some lines. The walk restarts at lines by the term weight that they hold.

    Links say nothing among the lines of one or two documents, and without them the restarts are the ranks.
    """
    roots = [term.root for term in islice(terms, RANKED_TERMS)]
    weights = list(islice(terms.values(), RANKED_TERMS))
    plain = as_terms_are_spelt("\n".join([line.text for line in lines]), terms).lower().split("\n")
    if linked:
        holds = np.frombuffer(bytes([root in text for text in plain for root in roots]), np.uint8)
        holds = holds.reshape(len(lines), len(roots))
        weighted = holds * np.array(weights)
        lengths = np.log([len(text) + 2 for text in plain])
        links = weighted @ holds.T / (lengths[:, None] + lengths)
        links.flat[:: len(lines) + 1] = 0
        walk = links * (-DAMPING / (links.sum(axis=0) + 1e-9))
        walk.flat[:: len(lines) + 1] = 1
        ranks = np.linalg.solve(walk, weighted.sum(axis=1) / lengths + 1e-6).tolist()
    else:
        held = [sum(compress(weights, map(text.__contains__, roots))) for text in plain]
        ranks = [(weight + 1e-6) / math.log(len(text) + 2) for weight, text in zip(held, plain, strict=True)]
    # Rounding keeps the choice between equal lines the same on every machine.
    return [round(rank * line.form, 9) for rank, line in zip(ranks, lines, strict=True)]


def choose_title(members: list[Member], terms: Terms, most_read: int) -> tuple[Member, str]:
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
    candidates = _as_campaign(candidates, members, terms) or candidates
    texts = [line.text for _, line in candidates]
    ranks = textrank([line for _, line in candidates], terms, linked=len(read) > 2)
    ranks = [rank * member.day_count**BUSY_DAY for rank, (member, _) in zip(ranks, candidates, strict=True)]
    names = [term.root for term in islice(terms, RANKED_TERMS // 2) if term.kind >= Kind.NAME]
    stages = _stages(members) if len(members) >= 2 * STAGES else []
    best, highest = 0, -1.0
    for at in sorted(range(len(texts)), key=ranks.__getitem__, reverse=True):
        if ranks[at] <= highest:  # The factors below can only lower a rank.
            break
        rank = ranks[at] * _naming(texts[at].lower(), names)
        if stages:
            rank *= _lasting(texts[at], stages)
        if rank > highest and not _tells_event(texts[at]):
            rank *= NO_EVENT
        if rank > highest:
            best, highest = at, rank
    return candidates[best][0], texts[best]


def _as_campaign(
    candidates: list[tuple[Member, Line]], members: list[Member], terms: Terms
) -> list[tuple[Member, Line]]:
    """If bodies in different places carry out the same thing, their lines with 多地 for the body."""
    found = [(member, line, match) for member, line in candidates if (match := _LOCAL.match(line.text))]
    texts = {member: member.title + member.text for member in members} if found else {}
    active = [text for text in texts.values() if _CARRIES_OUT.search(text)]
    if len(active) < max(LEAST_BODIES, CAMPAIGN_SHARE * len(members)):
        return []
    # A story with a name of its own is about that, whoever takes part.
    top = list(islice(terms, RANKED_TERMS // 4))
    names = [term.root for term in top if term.kind >= (Kind.NAME if term == top[0] else Kind.PLACE)]
    return [
        (member, Line(f"多地{match[2]}", line.form))
        for member, line, match in found
        if 3 * sum(match[1][-6:] in text for text in active) <= len(active)
        and all(name in match[2] for name in names)
        and not UNCLOSED.search(match[2])
        # What only one body did was not done in many places.
        and is_restated(
            match[2], "".join(text[:STAGE_LENGTH] for each, text in texts.items() if each is not member)
        )
    ]


def _naming(line: str, names: list[str]) -> float:
    """What is left of a line's rank if it lacks the group's top name, or all its names."""
    if not names or names[0] in line:
        return 1.0
    return math.sqrt(NO_NAME) if any(name in line for name in names) else NO_NAME


def _stages(members: list[Member]) -> list[str]:
    """How a few documents open in each of a story's stages, which are equal parts of it in time order."""
    some = members[:: len(members) // (STAGES * READ_FOR_STAGE) + 1]
    parts = (some[len(some) * at // STAGES : len(some) * (at + 1) // STAGES] for at in range(STAGES))
    return [
        "\n".join([f"{each.title}\n{each.text[:STAGE_LENGTH]}" for each in part]).lower() for part in parts
    ]


def _lasting(line: str, stages: list[str]) -> float:
    """From 0 to 1: how much of a line's wording every stage has. An episode's wording is in only one."""
    line = re.sub(r"\d+", " ", line.lower())
    if is_chinese(line):
        units, patience = list(map("".join, pairwise(line))), PASSING_PAIRS
    else:
        units, patience = [word for word in WORD.findall(line) if word not in STOP_WORDS], PASSING_WORDS
    found = sum([sum(map(stage.__contains__, units)) for stage in stages]) / STAGES
    share = found / max(len(units), 1)
    return share * math.exp((found - len(units)) / patience)


def _tells_event(line: str) -> bool:
    """Whether a line is more than a bare name or a bulletin's formula, both of which rank well."""
    if not is_chinese(line):
        return len(WORD.findall(line)) > 3
    # Idioms and set phrases count as verbs.
    has_verb = any(tag[0] in "vil" and word not in STOP_WORDS for word, tag in dictionary.tag(line, False))
    return has_verb and len(line) >= LENGTH // 4 and not _BULLETIN.search(line)


def summarise(members: list[Member], terms: Terms) -> str:
    """The best sentences that do not repeat each other, in time order. One document gives its first two."""
    leads = [line for member in members for line in member.lead()]
    lines = [line.text for line in leads]
    if len(members) == 1 or not lines:
        return join_sentences(lines[:2])
    most = room(lines[0], SUMMARY_LENGTH)
    # A sentence shorter than a headline says too little.
    leads = [Line(text, form * min(1, 2 * len(text) / room(text))) for text, form in leads]
    leads = [Line(text, form * (FLAWED if _CHATTER.search(text) else 1)) for text, form in leads]
    ranks = textrank(leads, terms, linked=len(members) > 2)
    best = sorted(range(len(lines)), key=ranks.__getitem__, reverse=True)[: 3 * SUMMARY_SENTENCES]
    chosen: list[int] = []
    said: set[tuple[str, str]] = set()
    length = 0
    for at in best:
        if len(chosen) == SUMMARY_SENTENCES:
            break
        if chosen and (length + len(lines[at]) > most or _CHATTER.search(lines[at])):
            continue
        pairs = wording(lines[at])
        if not chosen or len(pairs & said) < REPEATED * min(len(pairs), len(said)):
            chosen.append(at)
            said |= pairs
            length += len(lines[at])
    return join_sentences([lines[at] for at in sorted(chosen)])


def join_sentences(lines: list[str]) -> str:
    """Join sentences into a summary, without those that do not fit."""
    lines = list(map(without_title, lines))
    joined = lines[0] if lines else ""
    most = room(joined, SUMMARY_LENGTH)
    for line in lines[1:]:
        if len(joined) + len(line) <= most and line != joined:
            joined += line if joined.rstrip("”」").endswith(("。", "！", "？")) else f" {line}"
    return clip(joined, most + SUMMARY_SENTENCES)
