"""Laying out a parsed page, in one walk. It does not recurse, so nesting costs no stack."""

import re

from turbohtml import Element, Text

from topictide.collect.clean import rules
from topictide.collect.clean.layout import INVISIBLE, LINK_LINE, Box, Layout, Line, size_of

PUNCTUATION = re.compile(r"[，。！？；།।؟،]|[.,!?](?:\W|$)")
# Menus and buttons are this short, so this much of every line does not count as prose.
LABEL_SIZE = 15
# The most prose that one mark of punctuation accounts for. Lists of search words have next to none.
PROSE_PER_MARK = 400


def lay_out(root: Element) -> Layout:
    lines: list[Line] = []
    boxes: list[Box] = []
    pieces: list[str] = []
    box = block = Box(root, root.tag, None, 0, 0)
    # `reach` is the outermost box that the walk has been in since the line began.
    owner = reach = box
    linked = links_open = 0
    opens_with_link = False

    def end_line() -> None:
        nonlocal linked
        text = " ".join("".join(pieces).split())
        size, share = size_of(text), linked / len(text)
        lines.append(
            Line(len(lines), text, size, share, opens_with_link, owner, block, _prose(text, size, share))
        )
        pieces.clear()
        linked = 0

    stack = [(iter(root), block, False)]
    while stack:
        for node in stack[-1][0]:
            if type(node) is Text:
                data = node.data
                if not data.isspace() and (data := INVISIBLE.sub("", data)).strip():
                    if not pieces:
                        reach, opens_with_link = box, links_open > 0
                    owner = reach
                    linked += len(" ".join(data.split())) if links_open else 0
                    pieces.append(data)
                elif pieces:
                    pieces.append(data)
            elif type(node) is Element:
                tag = node.tag
                is_block = tag in rules.BLOCK_TAGS
                if pieces and is_block:
                    end_line()
                if len(node):
                    is_link = tag == "a" and node.attr("href") is not None
                    links_open += is_link
                    stack.append((iter(node), block, is_link))
                    box = Box(node, tag, box, box.depth + 1, len(lines))
                    block = box if is_block else block
                    break
        else:
            if pieces and box is block:
                end_line()
            _, block, was_link = stack.pop()
            links_open -= was_link
            box.end = len(lines) + 1 if pieces else len(lines)
            if box.end > box.start:
                boxes.append(box)
            if reach is box:
                reach = box.parent or box
            box = box.parent or box
    return Layout(lines, boxes)


def _prose(text: str, size: int, link_share: float) -> float:
    if link_share > LINK_LINE or size <= LABEL_SIZE:
        return 0
    unlinked = max(0, size * (1 - link_share) - LABEL_SIZE)
    marks = len(PUNCTUATION.findall(text))
    return min(unlinked, PROSE_PER_MARK * (marks + 1)) / (1 if marks else 3)
