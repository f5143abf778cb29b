"""Taking what is not the article out of its container."""

from topictide.collect.clean import rules
from topictide.collect.clean.layout import SHORT_LINE, Box, Layout, Line, Totals, prose_of
from topictide.collect.clean.surroundings import Surroundings, is_marked

# A part with more than this share of the prose is the article, whatever it looks like.
MAIN_SHARE = 0.5
# `Related stories` ends the article when less than this share of the prose follows it.
TAIL_SHARE = 0.3
# How many lines at either end may be datelines, buttons or orphaned headings.
LOOSE_LINES = 4


def article_lines(
    layout: Layout, container: Box, headline: Line | None, surroundings: Surroundings
) -> list[Line]:
    lines = layout.lines[container.start : container.end]
    inside = [
        box
        for box in layout.boxes
        if box.depth > container.depth and container.start <= box.start < container.end
    ]
    minor = [box for box in inside if layout.prose[box] <= MAIN_SHARE * layout.prose[container]]
    marked, records = set(surroundings.marked), {*surroundings.teasers, *surroundings.posts}
    lines = _outside(
        lines, [box for box in minor if box in marked or _is_bare_furniture(box, layout)], layout
    )
    # These two signs can mislead, so they are dropped if they would take most of the text.
    for boxes in ([box for box in minor if box in records], _named_furniture(minor, layout)):
        rest = _outside(lines, boxes, layout)
        lines = rest if prose_of(rest) >= TAIL_SHARE * prose_of(lines) else lines
    lines = _before_ending(_after_headline(lines, headline))
    return _without_loose_ends([line for line in lines if not _is_furniture_line(line)])


def text_without_credits(lines: list[Line]) -> str:
    kept = (
        line.text for line in lines if line.size > SHORT_LINE or not rules.CREDIT_LINE.fullmatch(line.text)
    )
    return "\n".join(filter(None, (rules.CREDIT_IN_LINE.sub("", text).strip() for text in kept)))


def _outside(lines: list[Line], boxes: list[Box], layout: Layout) -> list[Line]:
    cover = layout.cover(boxes)
    return [line for line in lines if not cover[line.index]]


def _is_bare_furniture(box: Box, layout: Layout) -> bool:
    """A list of links, or a part of the surroundings that has no prose."""
    if box.height > 1 and box.tag != "blockquote" and layout.linked[box] > layout.size[box] / 2:
        return True
    return not layout.prose[box] and is_marked(box) and layout.fills_lines(box)


def _named_furniture(boxes: list[Box], layout: Layout) -> list[Box]:
    # A quoted post is part of the story, though its box is named for social media.
    quoted = Totals(layout.cover(box for box in boxes if box.tag == "blockquote"))
    named = (box for box in boxes if box.is_named("furniture"))
    return [box for box in named if layout.fills_lines(box) and quoted[box] <= box.height / 2]


def _after_headline(lines: list[Line], headline: Line | None) -> list[Line]:
    after = [line for line in lines if not headline or line.index > headline.index]
    return after if prose_of(after) >= MAIN_SHARE * prose_of(lines) else lines


def _before_ending(lines: list[Line]) -> list[Line]:
    remaining = total = prose_of(lines)
    for place, line in enumerate(lines):
        if remaining < TAIL_SHARE * total and rules.ENDING_LINE.fullmatch(line.text[:SHORT_LINE]):
            return lines[:place]
        remaining -= line.prose
    return lines


def _is_furniture_line(line: Line) -> bool:
    if line.link_share > 0.85 and not line.text.startswith(("http", "www.")):
        return True
    return line.size <= SHORT_LINE and bool(rules.FURNITURE_LINE.fullmatch(line.text))


def _without_loose_ends(lines: list[Line]) -> list[Line]:
    start, end = 0, len(lines)
    while start < min(LOOSE_LINES, end - 1) and (lines[start].is_timestamp or _is_buttons(lines[start])):
        start += 1
    while end > max(start + 1, len(lines) - LOOSE_LINES) and _is_loose_end(lines[end - 1]):
        end -= 1
    return lines[start:end]


def _is_loose_end(line: Line) -> bool:
    if rules.SMALL_PRINT.match(line.text.lower().lstrip("【[（( ")):
        return True
    return _is_buttons(line) or (line.block.tag in rules.HEADING_TAGS and not line.is_sentence)


def _is_buttons(line: Line) -> bool:
    return line.link_share > 0.3 and not line.is_sentence and "://" not in line.text
