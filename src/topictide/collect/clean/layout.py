"""A page as a reader sees it: lines of text, inside nested boxes."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from turbohtml import Element, Text

from topictide.collect.clean import rules

DENSE_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ue000-\uf8ff]+")


def tidy(text: str) -> str:
    return " ".join(INVISIBLE.sub("", text).split())


def size_of(text: str) -> int:
    """Length, in which a Chinese, Japanese or Korean character counts for three letters."""
    return len(text) if text.isascii() else 3 * len(text) - 2 * len(DENSE_SCRIPT.sub("", text))


@dataclass(eq=False)
class Box:
    """An element, and the range of lines that it has text in."""

    element: Element
    tag: str
    parent: "Box | None"
    depth: int
    start: int
    end: int = 0

    @cached_property
    def names(self) -> str:
        """The words of its class, id and item property: `postMeta_top` is `post meta top`."""
        attribute = self.element.attr
        names = f"{attribute('class', '')} {attribute('id', '')} {attribute('itemprop', '')}"
        return " ".join(rules.NAME_WORD.findall(rules.STATE_CLASS.sub("", names[:300]))).lower()

    def holds(self, index: int) -> bool:
        return self.start <= index < self.end

    def outwards(self) -> list["Box"]:
        """Itself and the boxes around it."""
        boxes = [self]
        while parent := boxes[-1].parent:
            boxes.append(parent)
        return boxes


@dataclass(eq=False, slots=True)
class Line:
    index: int
    text: str
    size: int
    link_share: float
    box: Box  # The smallest one that holds the whole line.
    block: Box  # The nearest one that starts a line.


@dataclass
class Layout:
    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # Those with text, each after the boxes inside it.


def lay_out(root: Element) -> Layout:
    """Walks without recursion, so nesting costs no stack."""
    layout = Layout()
    lines = layout.lines
    pieces: list[str] = []
    box = block = Box(root, root.tag, None, 0, 0)
    owner = reach = box
    linked = links_open = 0

    def end_line() -> None:
        nonlocal linked
        if text := tidy("".join(pieces)):
            share = min(1, linked / len(text))
            lines.append(Line(len(lines), text, size_of(text), share, owner, block))
        pieces.clear()
        linked = 0

    stack = [(iter(root), block, False)]
    while stack:
        for node in stack[-1][0]:
            if isinstance(node, Text):
                data = node.data
                if not data.isspace():
                    owner = reach = reach if pieces else box
                    linked += len(" ".join(data.split())) if links_open else 0
                    pieces.append(data)
                elif pieces:
                    pieces.append(" ")
            elif isinstance(node, Element):
                tag = node.tag
                if pieces and tag in rules.BLOCK_TAGS:
                    end_line()
                if not len(node):
                    continue
                is_link = tag == "a" and node.attr("href") is not None
                links_open += is_link
                stack.append((iter(node), block, is_link))
                box = Box(node, tag, box, box.depth + 1, len(lines))
                if tag in rules.BLOCK_TAGS:
                    block = box
                break
        else:
            if pieces and box is block:
                end_line()
            _, block, was_link = stack.pop()
            links_open -= was_link
            box.end = len(lines) + bool(pieces)
            if box.end > box.start:
                layout.boxes.append(box)
            if reach is box:
                reach = box.parent or box
            box = box.parent or box
    return layout
