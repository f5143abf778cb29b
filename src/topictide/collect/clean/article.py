"""Finding the headline and the text, each with the help of the other."""

from dataclasses import dataclass

from topictide.collect.clean.body import find_container
from topictide.collect.clean.headline import choose_headline, confirmed_headline, title_of
from topictide.collect.clean.layout import Layout, Line
from topictide.collect.clean.surroundings import Surroundings, find_surroundings
from topictide.collect.clean.titles import Title
from topictide.collect.clean.trim import article_lines


@dataclass(frozen=True)
class Article:
    """The likeliest article of a page, which may have none."""

    layout: Layout
    surroundings: Surroundings
    headline: Line | None
    is_headline_confirmed: bool
    title: str
    lines: list[Line]


def find_article(layout: Layout, titles: list[Title]) -> Article:
    confirmed = confirmed_headline(layout, titles)
    surroundings, lines = _text_under(confirmed, layout)
    start = next((line.index for line in lines if line.is_sentence), lines[0].index if lines else 0)
    headline = choose_headline(layout, confirmed, start)
    if headline is not confirmed:
        surroundings, lines = _text_under(headline, layout)
    is_confirmed = confirmed is not None and headline is confirmed
    return Article(layout, surroundings, headline, is_confirmed, title_of(layout, headline, titles), lines)


def _text_under(headline: Line | None, layout: Layout) -> tuple[Surroundings, list[Line]]:
    surroundings = find_surroundings(layout, headline)
    container = find_container(layout, headline, surroundings)
    return surroundings, article_lines(layout, container, headline, surroundings) if container else []
