"""Finding the main text: the box where prose is thickest, less the furniture inside it."""

import re
from collections import defaultdict
from itertools import accumulate

from topictide.collect.clean import rules
from topictide.collect.clean.layout import Box, Layout, Line

SENTENCE_MARK = re.compile(r"[，。！？；།।؟،]|[.,!?](?:\W|$)")
# What prose counts for inside a comment list or a sidebar. Not zero, since class names can mislead.
FOREIGN_WEIGHT = 0.15
# What a paragraph gives to each further box around its own. Higher takes in more of the page.
DECAY = 0.6
# The container grows outwards when that adds this share of prose, net of links and labels.
GROWTH = 0.25
LINK_LINE = 0.7


def prose(line: Line) -> float:
    """How much of a line reads as running text."""
    if line.link_share > LINK_LINE:
        return 0
    size = max(0, line.size * (1 - line.link_share) - 15)
    return size if SENTENCE_MARK.search(line.text) else size / 3


def is_foreign(box: Box) -> bool:
    return box.tag in rules.FURNITURE_TAGS or bool(rules.FOREIGN_NAME.search(box.names))


def find_container(layout: Layout, headline: Line | None) -> Box | None:
    values = _prose_values(layout, headline)
    scores: dict[Box, float] = defaultdict(float)
    for line, value in zip(layout.lines, values, strict=True):
        if value:
            box: Box | None = _holder(line)
            for step in range(4):
                if box is None:
                    break
                scores[box] += value * DECAY**step
                box = _wider(box)
    if not scores:
        return None
    leaders = sorted(scores, key=scores.__getitem__, reverse=True)[:10]
    core = max(leaders, key=lambda box: scores[box] * (1.5 if _is_named_body(box) else 1))
    return _grow(core, layout, values, headline)


def _prose_values(layout: Layout, headline: Line | None) -> list[float]:
    values = [prose(line) for line in layout.lines]
    totals = list(accumulate(values, initial=0))
    changes = [0] * (len(values) + 1)
    for box in layout.boxes:
        if totals[box.end] > totals[box.start] and box.depth and not (headline and box.holds(headline.index)):
            if is_foreign(box):
                changes[box.start] += 1
                changes[box.end] -= 1
    values = [value * FOREIGN_WEIGHT ** min(depth, 2) for value, depth in zip(values, accumulate(changes))]
    if headline:
        # The text follows its headline, and the more prose has gone by, the likelier the rest is something else.
        passed = 0.0
        for index, value in enumerate(values):
            if index <= headline.index:
                values[index] *= 0.3
            else:
                values[index] *= max(0.3, 1 / (1 + passed / 3000))
                passed += value + 10
    return values


def _holder(line: Line) -> Box:
    box = line.block
    while box.parent and (box.tag in rules.PARAGRAPH_TAGS or box.end - box.start == 1):
        box = box.parent
    return box


def _wider(box: Box) -> Box | None:
    """The nearest box around this one that holds more lines."""
    outer = box.parent
    while outer and outer.end - outer.start == box.end - box.start:
        outer = outer.parent
    return outer


def _is_named_body(box: Box) -> bool:
    return any(
        rules.BODY_NAME.search(outer.names)
        for outer in box.outwards()[:3]
        if outer.end - outer.start == box.end - box.start
    )


def _grow(core: Box, layout: Layout, values: list[float], headline: Line | None) -> Box:
    """An article may be cut into several boxes by pictures and advertisements."""
    totals = list(
        accumulate(
            (
                prose(line) if value > 0.29 * prose(line) and value else -min(line.size, 40) / 2
                for line, value in zip(layout.lines, values)
            ),
            initial=0,
        )
    )
    best = box = core
    for _ in range(3):
        if (outer := _wider(box)) is None or (headline and box.holds(headline.index)):
            break
        box = outer
        if totals[box.end] - totals[box.start] > (1 + GROWTH) * max(
            totals[best.end] - totals[best.start], 100
        ):
            best = box
    return best
