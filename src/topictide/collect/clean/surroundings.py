"""What surrounds an article: sidebars, comments, and lists of other articles."""

import re
from collections import defaultdict
from dataclasses import dataclass

from topictide.collect.clean import rules
from topictide.collect.clean.layout import Box, Layout, Line, Totals

HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
TIMESTAMP = re.compile(r"\d:\d\d|\d\d?[-/月]\d|\bago\b|[钟鐘时時天]前|\w, 20\d\d")
# A link this long is a headline, not an item of a menu.
HEADLINE_LINK = 28
# Boxes of one kind side by side make a list from this many.
MIN_RECORDS = 3
# With more prose, a box under a linked heading is a section of the article.
MAX_TEASER_PROSE = 600


@dataclass(frozen=True)
class Surroundings:
    """Boxes with prose that is probably not the article's. None of them holds the headline."""

    marked: list[Box]  # By their tag, name or style.
    teasers: list[Box]  # Each a link to an article, with its summary.
    posts: list[Box]  # Each a comment or a forum post, with its time and its sender's link.

    @property
    def boxes(self) -> set[Box]:
        return {*self.marked, *self.teasers, *self.posts}


def find_surroundings(layout: Layout, headline: Line | None) -> Surroundings:
    prose = Totals(line.prose for line in layout.lines)
    boxes = [box for box in layout.boxes if prose[box] and box.depth > 1 and not box.holds(headline)]
    marked = [box for box in boxes if is_marked(box) and fills_its_lines(box, layout)]
    if headline and any(box.tag == "article" and prose[box] > 200 for box in headline.box.outwards()):
        own = max((box for box in headline.box.outwards() if box.tag == "article"), key=lambda box: box.depth)
        marked += [box for box in boxes if box.tag == "article" and not own.start <= box.start < own.end]

    headlines = Totals(map(is_headline_link, layout.lines))
    links = Totals(line.link_share > 0 and line.size < 100 for line in layout.lines)
    stamps = Totals(line.size < 100 and bool(TIMESTAMP.search(line.text)) for line in layout.lines)
    teasers, posts = [], []
    for row in _rows(boxes):
        if _most([box for box in row if headlines[box] and prose[box] < MAX_TEASER_PROSE], row):
            teasers += [box for box in row if prose[box] < MAX_TEASER_PROSE]
        elif _most([box for box in row if box.height > 2 and links[box] and stamps[box]], row):
            posts += row
    return Surroundings(marked, teasers, posts)


def is_marked(box: Box) -> bool:
    if box.tag in rules.FURNITURE_TAGS or rules.FOREIGN_NAME.search(box.names):
        return True
    return box.element.attr("hidden") is not None or bool(HIDDEN.search(box.element.attr("style") or ""))


def fills_its_lines(box: Box, layout: Layout) -> bool:
    """False for a few words within a line."""
    return box.tag in rules.BLOCK_TAGS or layout.lines[box.start].box.depth >= box.depth


def is_headline_link(line: Line) -> bool:
    is_item = line.is_link or (line.opens_with_link and line.block.tag in ("li", "td", "dt"))
    return is_item and line.size * line.link_share >= HEADLINE_LINK and "://" not in line.text


def _rows(boxes: list[Box]) -> list[list[Box]]:
    """Siblings that were made from one template."""
    rows = defaultdict(list)
    for box in boxes:
        if box.tag != "p":
            first_class = (box.element.attr("class") or "").partition(" ")[0]
            rows[box.parent, box.tag, first_class.rstrip("0123456789")].append(box)
    return [row for row in rows.values() if len(row) >= MIN_RECORDS]


def _most(some: list[Box], row: list[Box]) -> bool:
    return len(some) >= MIN_RECORDS and 3 * len(some) >= 2 * len(row)
