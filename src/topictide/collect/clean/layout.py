"""A page as a reader sees it: lines of text, inside nested boxes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from turbohtml import Element, Text

from topictide.collect.clean import rules

DENSE_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
# Control characters, soft breaks, lone surrogates and the glyphs of icon fonts.
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ud800-\uf8ff]+")
# Above this share of linked text, a line is a link.
LINK_LINE = 0.7
# Menus and buttons are this short, so this much of every line does not count as prose.
LABEL_SIZE = 15


def tidy(text: str) -> str:
    return " ".join(INVISIBLE.sub("", text).split())


def size_of(text: str) -> int:
    """Length, in which a Chinese, Japanese or Korean character counts for three letters."""
    return len(text) if text.isascii() else 3 * len(text) - 2 * len(DENSE_SCRIPT.sub("", text))


@dataclass(eq=False, slots=True)
class Box:
    """An element, and the range of lines that it has text in."""

    element: Element
    tag: str
    parent: "Box | None"
    depth: int
    start: int
    end: int = 0
    _names: str | None = None

    @property
    def names(self) -> str:
        """The words of its class, id and item property: `postMeta_top` is `post meta top`."""
        if self._names is None:
            attribute = self.element.attr
            names = f"{attribute('class', '')} {attribute('id', '')} {attribute('itemprop', '')}"[:300]
            self._names = " ".join(rules.NAME_WORD.findall(rules.STATE_CLASS.sub("", names))).lower()
        return self._names

    @property
    def height(self) -> int:
        return self.end - self.start

    def holds(self, line: "Line | None") -> bool:
        return line is not None and self.start <= line.index < self.end

    def outwards(self, max_height: int | None = None) -> Iterator["Box"]:
        """Itself and the boxes around it, while they have no more than so many lines."""
        box: Box | None = self
        while box and (max_height is None or box.height <= max_height):
            yield box
            box = box.parent


@dataclass(eq=False, slots=True)
class Line:
    index: int
    text: str
    size: int
    link_share: float
    opens_with_link: bool
    box: Box  # The smallest box that holds the whole line.
    block: Box  # The smallest one that breaks lines.
    prose: float  # How much of its size reads as running text.

    @property
    def is_link(self) -> bool:
        return self.link_share > LINK_LINE


@dataclass(frozen=True)
class Layout:
    lines: list[Line]
    boxes: list[Box]  # Those with text, each after the boxes inside it.

    def cover(self, boxes: Iterable[Box]) -> list[int]:
        """For each line, how many of these boxes hold it."""
        changes = [0] * (len(self.lines) + 1)
        for box in boxes:
            changes[box.start] += 1
            changes[box.end] -= 1
        return list(accumulate(changes[:-1]))


class Totals:
    """A value for each line, summed over any box in constant time."""

    def __init__(self, values: Iterable[float]) -> None:
        self._before = list(accumulate(values, initial=0))

    def __getitem__(self, box: Box) -> float:
        return self._before[box.end] - self._before[box.start]


def lay_out(root: Element) -> Layout:
    """Walks without recursion, so nesting costs no stack."""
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
            if isinstance(node, Text):
                if (data := INVISIBLE.sub("", node.data)).strip():
                    if not pieces:
                        reach, opens_with_link = box, links_open > 0
                    owner = reach
                    linked += len(" ".join(data.split())) if links_open else 0
                    pieces.append(data)
                elif pieces:
                    pieces.append(data)
            elif isinstance(node, Element):
                tag = node.tag
                if pieces and tag in rules.BLOCK_TAGS:
                    end_line()
                if len(node):
                    is_link = tag == "a" and node.attr("href") is not None
                    links_open += is_link
                    stack.append((iter(node), block, is_link))
                    box = Box(node, tag, box, box.depth + 1, len(lines))
                    block = box if tag in rules.BLOCK_TAGS else block
                    break
        else:
            if pieces and box is block:
                end_line()
            _, block, was_link = stack.pop()
            links_open -= was_link
            box.end = len(lines) + bool(pieces)
            if box.height:
                boxes.append(box)
            if reach is box:
                reach = box.parent or box
            box = box.parent or box
    return Layout(lines, boxes)


def _prose(text: str, size: int, link_share: float) -> float:
    if link_share > LINK_LINE or size <= LABEL_SIZE:
        return 0
    unlinked = max(0, size * (1 - link_share) - LABEL_SIZE)
    return unlinked if rules.PUNCTUATION.search(text) else unlinked / 3
