"""Keeping users' text as text, in each format that would otherwise act on it."""

import html
import re

# Control characters, the ones that reorder a line, and the two that XML forbids.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")
# Inline markup, what makes a bare address a link, and what starts a list or underlines a heading.
MARKDOWN = re.compile(r"[\\`*_{}\[\]#|~$@!]|(?<=\])\(|:(?=//)|(?<=www)\.|^[-+=]", re.IGNORECASE)
LIST_NUMBER = re.compile(r"^\d+(?=[.)](?: |$))")


def plain(text: str) -> str:
    return CONTROLS.sub(" ", text)


def markdown(text: str) -> str:
    """One line of Markdown that shows this text, also inside a table or a link."""
    line = html.escape(" ".join(plain(text).split()), quote=False)
    return LIST_NUMBER.sub(r"\g<0>\\", MARKDOWN.sub(r"\\\g<0>", line))


def csv_cell(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from reading the cell as a formula."""
    text = plain(text)
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
