"""The headline: the line that the page both shows and states as its title."""

import re
import unicodedata

from topictide.collect.clean import rules
from topictide.collect.clean.layout import Layout, Line, size_of
from topictide.collect.clean.metadata import Metadata

TITLE_TAGS = ("ogtitle", "twittertitle", "articletitle", "title", "dctitle", "headline")
SEPARATOR = re.compile(
    r"\s+[-–—·•»:/]+\s+|\s*(?:[|｜_]|--+|>>|::)\s*|(?<=[^\x00-\u2e7f])-|-(?=[^\x00-\u2e7f])"
)
NOT_LETTERS = re.compile(r"[\W_]+")
MAX_SIZE = 300
# How many lines above the text an unconfirmed heading may stand.
REACH = 25


def letters(text: str) -> str:
    return NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text)).lower()


def stated_titles(metadata: Metadata) -> list[str]:
    titles = [*map(metadata.first, TITLE_TAGS), *metadata.linked_data.get("headline", [])[:1], metadata.title]
    site = letters(metadata.first("ogsitename", "sitename"))
    return [title[: 2 * MAX_SIZE] for title in dict.fromkeys(titles) if letters(title) not in ("", site)]


def without_site(title: str) -> str:
    """The longest part of `Headline - Section - Site`, with any label before it."""
    return max(SEPARATOR.split(title), key=size_of).strip()


def prominence(line: Line) -> float:
    """From 0 for plain text to 1 for a first-level heading."""
    best = 0.0
    box = line.box
    for _ in range(4):
        if box.end - box.start > 3:
            break
        if box.tag == "h1":
            return 1
        best = max(
            best, 0.4 * (box.tag in rules.HEADING_TAGS) + 0.3 * bool(rules.HEADLINE_NAME.search(box.names))
        )
        best = max(best, 0.2 * (box.tag in ("b", "strong")))
        box = box.parent or box
    return best


def confirmed_headline(layout: Layout, titles: list[str]) -> Line | None:
    """The most prominent line that is the main part of a stated title."""
    stated = [(letters(title), size_of(letters(without_site(title)))) for title in titles]
    best, best_score = None, 0.0
    for line in layout.lines:
        if line.size > MAX_SIZE or not (shown := letters(line.text)):
            continue
        for title, main_size in stated:
            if shown in title:
                share = min(1, size_of(shown) / max(main_size, 1))
            elif title in shown:
                share = len(title) / len(shown)
            else:
                continue
            score = share + prominence(line) - 0.3 * line.link_share
            if share > 0.6 and score > best_score:
                best, best_score = line, score
    return best


def choose_headline(layout: Layout, confirmed: Line | None, text_start: int) -> Line | None:
    """Sites reword the stated title, or state only their own name: then the heading above the text wins."""
    best, best_score = None, 0.0
    for line in layout.lines[max(0, text_start - REACH) : text_start + 2]:
        if 6 <= line.size <= MAX_SIZE and (shown := prominence(line)):
            score = (
                shown
                - 0.3 * line.link_share
                + 0.3 * min(1, line.size / 40)
                - 0.01 * abs(text_start - line.index)
            )
            if score > best_score:
                best, best_score = line, score
    if confirmed and best:
        is_near = text_start - REACH <= confirmed.index <= text_start + 2 and not confirmed.link_share
        return best if best_score > 1 and prominence(confirmed) < 1 and not is_near else confirmed
    return confirmed or (best if best_score > 0.35 else None)
