"""Taking what is not the article out of its container."""

from itertools import dropwhile

from topictide.collect.clean import rules
from topictide.collect.clean.layout import Box, Layout, Line, Totals
from topictide.collect.clean.surroundings import TIMESTAMP, Surroundings, fills_its_lines, is_marked

# Longer lines are the article's, whatever they begin with.
SHORT_LINE = 160
# A part with more than this share of the prose is the article, whatever it looks like.
MAIN_SHARE = 0.5


def article_lines(
    layout: Layout, container: Box, headline: Line | None, surroundings: Surroundings
) -> list[Line]:
    cover = layout.cover(_furniture(layout, container, surroundings))
    lines = [line for line in layout.lines[container.start : container.end] if not cover[line.index]]
    lines = _before_ending(_after_headline(lines, headline))
    lines = [line for line in lines if not _is_furniture(line)]
    lines = list(dropwhile(_is_loose_start, lines))
    return list(dropwhile(_is_loose_end, reversed(lines)))[::-1]


def text_without_credits(lines: list[Line]) -> str:
    texts = (rules.CREDIT_IN_LINE.sub("", line.text).strip() for line in lines if not _is_credit(line))
    return "\n".join(filter(None, texts))


def _furniture(layout: Layout, container: Box, surroundings: Surroundings) -> list[Box]:
    prose = Totals(line.prose for line in layout.lines)
    linked = Totals(line.size * line.link_share for line in layout.lines)
    size = Totals(line.size for line in layout.lines)
    limit = MAIN_SHARE * prose[container]
    inside = [
        box
        for box in layout.boxes
        if box.depth > container.depth and container.start <= box.start < container.end
    ]
    furniture = [
        box
        for box in inside
        if prose[box] <= limit
        and fills_its_lines(box, layout)
        and (
            is_marked(box)
            or rules.FURNITURE_NAME.search(box.names)
            or (box.height > 1 and linked[box] > size[box] / 2)
        )
    ]
    # A class that most paragraphs carry is the article's own.
    if (
        sum(line.prose for line, count in zip(layout.lines, layout.cover(furniture), strict=True) if count)
        > 0.8 * prose[container]
    ):
        furniture = [box for box in furniture if not prose[box] or is_marked(box)]
    records = set(inside).intersection(surroundings.boxes)
    return (
        furniture + [box for box in records if prose[box] <= limit]
        if sum(prose[box] for box in records.difference(surroundings.marked)) <= limit
        else furniture
    )


def _after_headline(lines: list[Line], headline: Line | None) -> list[Line]:
    after = [line for line in lines if not headline or line.index > headline.index]
    return after if _prose(after) >= MAIN_SHARE * _prose(lines) else lines


def _before_ending(lines: list[Line]) -> list[Line]:
    remaining = total = _prose(lines)
    for place, line in enumerate(lines):
        if remaining < 0.3 * total and rules.ENDING_LINE.fullmatch(line.text[:SHORT_LINE]):
            return lines[:place]
        remaining -= line.prose
    return lines


def _prose(lines: list[Line]) -> float:
    return sum(line.prose for line in lines)


def _is_furniture(line: Line) -> bool:
    if line.link_share > 0.85 and not line.text.startswith(("http", "www.")):
        return True
    return line.size <= SHORT_LINE and bool(rules.FURNITURE_LINE.fullmatch(line.text))


def _is_credit(line: Line) -> bool:
    return line.size <= SHORT_LINE and bool(rules.CREDIT_LINE.fullmatch(line.text))


def _is_loose_start(line: Line) -> bool:
    """A dateline, or a row of buttons."""
    return not is_sentence(line) and (line.link_share > 0.3 or bool(TIMESTAMP.search(line.text)))


def _is_loose_end(line: Line) -> bool:
    """A heading over something that is gone, or a row of buttons."""
    return not is_sentence(line) and (
        line.block.tag in rules.HEADING_TAGS or (line.link_share > 0.3 and "://" not in line.text)
    )


def is_sentence(line: Line) -> bool:
    return line.size > SHORT_LINE or (line.prose > 0 and bool(rules.SENTENCE.search(line.text)))
