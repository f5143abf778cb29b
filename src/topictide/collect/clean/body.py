"""Finding the article's container: the box where prose is thickest."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from topictide.collect.clean import rules
from topictide.collect.clean.layout import AMPLE_PROSE, Box, Layout, Line, Totals
from topictide.collect.clean.surroundings import Surroundings

# What prose counts for in the surroundings. Not zero, since class names can mislead.
SURROUNDING_WEIGHT = 0.15
# What it counts for above the headline, and at the least far below it.
FAR_WEIGHT = 0.3
# After this much prose below the headline, further prose counts half.
HALF_DISTANCE = 3000
# A line adds this to the distance, and a link to another article more.
LINE_DISTANCE = 10
LINK_DISTANCE = 300
# What a paragraph gives to each further box around its own. Higher takes in more of the page.
DECAY = 0.6
# The advantage of a box whose name says that it is the article's body.
NAMED_BODY_WEIGHT = 1.5
# The container grows outwards when that adds this share of prose, net of links and labels.
GROWTH = 0.25


def find_container(layout: Layout, headline: Line | None, surroundings: Surroundings) -> Box | None:
    # For each line, how many signs there are that it is not the article's.
    doubts = layout.cover(surroundings.boxes)
    for line in layout.lines:
        if 0 < line.prose < 2 * AMPLE_PROSE and rules.SMALL_PRINT.search(line.text.lower()):
            doubts[line.index] += 1
    held: dict[Box, float] = defaultdict(float)
    for line, value in _weighted_prose(layout, headline, doubts):
        held[_holder(line)] += value
    scores: dict[Box, float] = defaultdict(float)
    for holder, value in held.items():
        for step, box in enumerate(islice(_widening(holder), 4)):
            scores[box] += value * DECAY**step
    if not scores:
        return None
    leaders = sorted(scores, key=scores.__getitem__, reverse=True)[:10]
    core = max(leaders, key=lambda box: scores[box] * (NAMED_BODY_WEIGHT if _is_named_body(box) else 1))
    return _grown(core, layout, headline, doubts)


def _weighted_prose(layout: Layout, headline: Line | None, doubts: list[int]) -> Iterator[tuple[Line, float]]:
    passed = 0.0
    for line in layout.lines:
        is_below = headline is not None and line.index > headline.index
        if line.prose and line is not headline:
            value = line.prose * SURROUNDING_WEIGHT ** min(doubts[line.index], 2)
            nearness = 1 / (1 + passed / HALF_DISTANCE) if is_below or not headline else 0
            yield line, value * max(FAR_WEIGHT, nearness)
            passed += value * is_below
        if is_below:
            passed += LINK_DISTANCE if line.is_headline_link else LINE_DISTANCE


def _holder(line: Line) -> Box:
    """The box around a line's paragraph."""
    box = line.block
    while box.parent and (box.height == 1 or box.tag in rules.PARAGRAPH_TAGS):
        box = box.parent
    return box


def _widening(box: Box) -> Iterator[Box]:
    """A box, then each one around it that holds more lines than the last."""
    height = 0
    for outer in box.outwards():
        if outer.height > height:
            height = outer.height
            yield outer


def _is_named_body(box: Box) -> bool:
    return any(outer.is_named("body") for outer in box.outwards(box.height))


def _grown(core: Box, layout: Layout, headline: Line | None, doubts: list[int]) -> Box:
    """Pictures, tables and advertisements can cut an article into several boxes."""
    base = min(doubts[core.start : core.end])
    gains = Totals(_gain(line, doubts[line.index] > base) for line in layout.lines)
    best = core
    for box in islice(_widening(core), 4):
        if gains[box] - gains[best] > GROWTH * max(layout.prose[best], gains[best], 200):
            best = box
        if box.holds(headline) and layout.prose[box] > AMPLE_PROSE:
            break
    return best


def _gain(line: Line, is_surrounding: bool) -> float:
    if not is_surrounding and not line.link_share and line.block.tag in ("td", "th"):
        return max(line.prose, line.size / 2)
    return line.prose if line.prose and not is_surrounding else -min(line.size, 40) / 2
