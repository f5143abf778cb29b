"""What surrounds an article: sidebars, comments, and lists of other articles."""

import re
from collections import defaultdict
from dataclasses import dataclass

from topictide.collect.clean import rules
from topictide.collect.clean.layout import Box, Layout, Line, Totals

HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
# Boxes of one kind side by side make a list from this many.
MIN_RECORDS = 3
# With more prose, a box under a linked heading is a section of the article.
MAX_TEASER_PROSE = 600
# With less, an <article> around the headline is only the article's header.
MIN_OWN_PROSE = 200


@dataclass(frozen=True)
class Surroundings:
    """Boxes with prose that is probably not the article's. None of them holds the headline."""

    marked: list[Box]  # By their tag, name or style.
    teasers: list[Box]  # Each a link to an article, with its summary.
    posts: list[Box]  # Each a comment or a forum post, with its time and a link to its sender.

    @property
    def boxes(self) -> set[Box]:
        return {*self.marked, *self.teasers, *self.posts}


def find_surroundings(layout: Layout, headline: Line | None) -> Surroundings:
    prose = layout.prose
    boxes = [box for box in layout.boxes if box.depth > 1 and prose[box]]
    marked = [box for box in boxes if not box.holds(headline) and is_marked(box) and layout.fills_lines(box)]
    own = next((box for box in headline.box.outwards() if box.tag == "article"), None) if headline else None
    if own and prose[own] > MIN_OWN_PROSE:
        marked += [
            box for box in boxes if box.tag == "article" and (box.end <= own.start or box.start >= own.end)
        ]

    headlines = Totals(line.is_headline_link for line in layout.lines)
    teasers: list[Box] = []
    posts: list[Box] = []
    for row in _rows(boxes):
        others = [box for box in row if not box.holds(headline)]
        if found := _if_most(
            [box for box in others if headlines[box] and prose[box] < MAX_TEASER_PROSE], row
        ):
            teasers += found
        # Plain boxes in a row, or a row with the headline in it, are how the page is laid out.
        elif len(others) == len(row) and (row[0].names or row[0].tag in ("li", "article")):
            posts += _if_most([box for box in row if _is_post(box, layout)], row)
    return Surroundings(marked, teasers, posts)


def is_marked(box: Box) -> bool:
    if box.tag in rules.SURROUNDING_TAGS or box.is_named("surrounding"):
        return True
    return box.element.attr("hidden") is not None or bool(HIDDEN.search(box.element.attr("style") or ""))


def _rows(boxes: list[Box]) -> list[list[Box]]:
    """Siblings that were made from one template."""
    rows = defaultdict(list)
    for box in boxes:
        if box.tag != "p":
            name = box.element.attr("class") or box.element.attr("id") or ""
            rows[box.parent, box.tag, name.partition(" ")[0].rstrip("0123456789")].append(box)
    return [row for row in rows.values() if len(row) >= MIN_RECORDS]


def _is_post(box: Box, layout: Layout) -> bool:
    if box.height < 3 or not layout.linked[box]:
        return False
    # Its sender and its time stand at one end or the other.
    ends = (
        layout.lines[box.start : min(box.end, box.start + 30)]
        + layout.lines[max(box.start, box.end - 10) : box.end]
    )
    return any(line.is_timestamp for line in ends)


def _if_most(some: list[Box], row: list[Box]) -> list[Box]:
    return some if len(some) >= MIN_RECORDS and 3 * len(some) >= 2 * len(row) else []
