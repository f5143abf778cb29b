"""Taking what is not the article out of its container."""

import re
from itertools import accumulate

from topictide.collect.clean import rules
from topictide.collect.clean.body import LINK_LINE, is_foreign, prose
from topictide.collect.clean.layout import Box, Layout, Line

SHORT_LINE = 160
# A box with more than this share of the prose is the article, whatever its name says.
MAX_FURNITURE_SHARE = 0.5


def article_lines(layout: Layout, container: Box, headline: Line | None) -> list[Line]:
    lines = _outside_furniture(layout, container)
    if headline and container.holds(headline.index):
        after = [line for line in lines if line.index > headline.index]
        if sum(map(prose, after)) > 0.7 * sum(map(prose, lines)):
            lines = after
    lines = _before_ending(lines)
    lines = [line for line in lines if not _is_furniture(line)]
    return _without_loose_ends(lines)


def _outside_furniture(layout: Layout, container: Box) -> list[Line]:
    lines = layout.lines
    totals = list(
        accumulate((prose(line) if container.holds(line.index) else 0 for line in lines), initial=0)
    )
    dropped: set[int] = set()
    for box in layout.boxes:
        if box.depth <= container.depth or not container.holds(box.start):
            continue
        if totals[box.end] - totals[box.start] > MAX_FURNITURE_SHARE * totals[-1]:
            continue
        if box.tag not in rules.BLOCK_TAGS and lines[box.start].box.depth < box.depth:
            continue  # A few words within a line.
        if is_foreign(box) or rules.FURNITURE_NAME.search(box.names) or _is_link_list(box, lines):
            dropped.update(range(box.start, box.end))
    return [line for line in lines[container.start : container.end] if line.index not in dropped]


def _is_link_list(box: Box, lines: list[Line]) -> bool:
    if not 2 <= box.end - box.start <= 200 or box.tag == "p":
        return False
    inside = lines[box.start : box.end]
    return sum(line.size * line.link_share for line in inside) > 0.5 * sum(line.size for line in inside)


def _before_ending(lines: list[Line]) -> list[Line]:
    remaining = total = sum(map(prose, lines))
    for place, line in enumerate(lines):
        if remaining < 0.4 * total and rules.ENDING_LINE.fullmatch(line.text[:SHORT_LINE]):
            return lines[:place]
        remaining -= prose(line)
    return lines


def _is_furniture(line: Line) -> bool:
    if line.link_share > 0.9 and not line.text.startswith(("http", "www.")):
        return True
    return line.size <= SHORT_LINE and bool(
        rules.FURNITURE_LINE.fullmatch(line.text) or rules.CREDIT_LINE.fullmatch(line.text)
    )


def _without_loose_ends(lines: list[Line]) -> list[Line]:
    return lines
