"""The headline: the line that the page both shows and states as its title."""

import re
import unicodedata
from itertools import islice

from topictide.collect.clean import rules
from topictide.collect.clean.layout import Layout, Line, size_of, tidy
from topictide.collect.clean.metadata import Metadata

TITLE_TAGS = ("articletitle", "ogtitle", "twittertitle", "headline", "title", "dctitle")
# A bare hyphen separates only beside Chinese: elsewhere it joins words.
SEPARATOR = re.compile(
    r" [-–—·•»/]+ |[|｜_]|--+|>>|::|(?<=[\u3400-\u9fff？！”》）])-(?!\d)|(?<!\d)-(?=[\u3400-\u9fff])"
)
NOT_LETTERS = re.compile(r"[\W_]+")
HOME_PAGE = re.compile(r"(?:(?:https?:)?//[^/]+)?/?(?:index\.\w+)?")
MAX_SIZE = 300
# How many lines above the text a heading may stand, when no stated title confirms it.
REACH = 25


def letters(text: str) -> str:
    return NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text)).lower()


def stated_titles(metadata: Metadata) -> list[str]:
    """The titles in the markup, each without the section and the site that are added to it."""
    site = letters(metadata.first("ogsitename", "sitename"))
    titles = [*map(metadata.first, TITLE_TAGS), metadata.title]
    return [title[: 2 * MAX_SIZE] for title in dict.fromkeys(titles) if letters(title) not in ("", site)]


def main_part(title: str) -> str:
    """The headline in `Headline - Section - Site`: the first part, unless another is far longer."""
    parts = [part.strip() for part in SEPARATOR.split(title)]
    longest = max(parts, key=size_of)
    return parts[0] if size_of(parts[0]) > 0.7 * size_of(longest) else longest


def confirmed_headline(layout: Layout, titles: list[str]) -> Line | None:
    """The most prominent line that is, or nearly is, the main part of a stated title."""
    stated = [(letters(title), letters(main_part(title))) for title in titles]
    best, best_score = None, 0.0
    for line in layout.lines:
        if line.size <= MAX_SIZE and (shown := letters(line.text)):
            match = max((_match(shown, whole, main) for whole, main in stated), default=0)
            if match > 0.6 and (score := match + _prominence(line)) > best_score:
                best, best_score = line, score
    return best


def choose_headline(layout: Layout, confirmed: Line | None, text_start: int) -> Line | None:
    """Sites reword the stated title, or state only their own name: then the heading above the text wins."""

    def score(line: Line) -> float:
        distance = min(REACH, abs(text_start - line.index))
        is_confirmed = line is confirmed and line.index <= text_start + REACH
        return _prominence(line) + 0.5 * min(1, line.size / 40) - 0.015 * distance + 0.75 * is_confirmed

    near = layout.lines[max(0, text_start - REACH) : text_start + 3]
    headings = [line for line in near if 6 <= line.size <= MAX_SIZE and _prominence(line) > 0]
    best = max(filter(None, [confirmed, *headings]), key=score, default=None)
    if best and best is not confirmed and score(best) < (0.9 if confirmed else 0.5):
        return confirmed
    return best


def title_of(layout: Layout, headline: Line | None, titles: list[str]) -> str:
    stated = main_part(titles[0]) if titles else ""
    if not headline:
        return stated
    mains = {letters(main_part(title)): main_part(title) for title in titles}
    shown = letters(headline.text)
    if shown in mains:
        return headline.text
    # A badge beside the headline.
    for piece in map(tidy, islice(headline.box.element.strings, 10)):
        if letters(piece) in mains and 2 * size_of(piece) > headline.size:
            return piece
    # A headline broken over lines.
    if 1 < headline.block.height <= 3:
        joined = " ".join(line.text for line in layout.lines[headline.block.start : headline.block.end])
        is_stated = any(shown in letters(title) for title in titles)
        if any(letters(joined) in letters(title) for title in titles) or (
            not is_stated and headline.block.tag == "h1"
        ):
            return joined
    is_weak = _prominence(headline) < 0.4 and not any(shown in letters(title) for title in titles)
    return stated if is_weak and size_of(stated) >= 30 else headline.text


def _match(shown: str, whole: str, main: str) -> float:
    if shown in whole:
        return min(1, size_of(shown) / max(size_of(main), 1))
    return len(main) / len(shown) if main in shown else 0


def _prominence(line: Line) -> float:
    """From 0 for plain text to 1 for a first-level heading. A link is less, and the site's logo nothing."""
    boxes = list(islice(line.box.outwards(max_height=3), 6))
    tags = {box.tag for box in boxes}
    if any(box.tag == "a" and HOME_PAGE.fullmatch(box.element.attr("href") or "#") for box in boxes):
        return -0.5
    heading = 0.4 if tags & rules.HEADING_TAGS else 0.2 if tags & {"b", "strong"} else 0
    named = 0.3 * any(rules.HEADLINE_NAME.search(box.names) for box in boxes)
    return (0.9 + named / 3 if "h1" in tags else heading + named) - 0.3 * line.link_share
