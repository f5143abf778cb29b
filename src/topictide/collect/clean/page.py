"""Cleaning one page. Nothing here fetches anything or reads the clock."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

import turbohtml

from topictide.collect.clean import rules
from topictide.collect.clean.body import find_container
from topictide.collect.clean.headline import choose_headline, confirmed_headline, stated_titles, without_site
from topictide.collect.clean.layout import lay_out
from topictide.collect.clean.metadata import read_metadata
from topictide.collect.clean.published import (
    TimeReader,
    date_order,
    day_in_url,
    declared_times,
    most_exact,
    shown_times,
)
from topictide.collect.clean.trim import article_lines
from topictide.collect.clean.verdict import why_not_an_article
from topictide.collect.times import StatedTime

SELECTABLE = ("title", "text", "time")


@dataclass(frozen=True)
class Page:
    title: str
    text: str
    keywords: tuple[str, ...]
    description: str
    published: StatedTime | None
    canonical_url: str | None
    is_article: bool
    reason: str | None


def check_selectors(selectors: Mapping[str, str]) -> None:
    """Raise ValueError for an unknown field or CSS that does not parse."""
    for name, selector in selectors.items():
        if name not in SELECTABLE:
            raise ValueError(f"a selector is for one of {', '.join(SELECTABLE)}, not {name!r}")
        turbohtml.parse("").select(selector)


def clean_page(
    html: str,
    url: str | None = None,
    now: datetime | None = None,
    selectors: Mapping[str, str] | None = None,
) -> Page:
    document = turbohtml.parse(html, positions=False)
    metadata = read_metadata(document)
    reader = TimeReader(now, date_order(document))
    times = list(declared_times(document, metadata, reader))
    document.remove(",".join(rules.UNREAD_TAGS))
    layout = lay_out(document.root)
    titles = stated_titles(metadata)
    headline = confirmed_headline(layout, titles)
    container = find_container(layout, headline)
    headline = choose_headline(layout, headline, container.start if container else 0)
    text = article_lines(layout, container, headline) if container else []
    title = headline.text if headline else without_site(titles[0]) if titles else ""
    times += shown_times(layout, headline, text, reader)
    times += filter(None, [day_in_url(url or metadata.canonical_url or metadata.first("ogurl"), reader)])
    reason = why_not_an_article(title, text)
    return Page(
        title=title,
        text="\n".join(line.text for line in text),
        keywords=metadata.keywords,
        description=metadata.description,
        published=most_exact(times),
        canonical_url=metadata.canonical_url,
        is_article=reason is None,
        reason=reason,
    )
