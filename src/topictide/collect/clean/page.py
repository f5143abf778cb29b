"""Cleaning one page. Nothing here fetches anything or reads the clock."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

import turbohtml

from topictide.collect.clean import rules
from topictide.collect.clean.body import find_container
from topictide.collect.clean.headline import choose_headline, confirmed_headline, stated_titles, title_of
from topictide.collect.clean.layout import lay_out, tidy
from topictide.collect.clean.metadata import read_metadata
from topictide.collect.clean.published import TimeReader, date_order, find_dateline, find_published
from topictide.collect.clean.surroundings import find_surroundings
from topictide.collect.clean.trim import article_lines, text_without_credits
from topictide.collect.clean.verdict import Evidence, why_not_an_article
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
    reader = TimeReader(now, date_order(document.root.attr("lang") or "", metadata.title))
    has_scripts = bool(document.select_one("script"))
    has_password = bool(document.select_one("input[type=password]"))
    document.remove(",".join(rules.UNREAD_TAGS))
    layout = lay_out(document.root)
    titles = stated_titles(metadata)
    headline = confirmed_headline(layout, titles)
    surroundings = find_surroundings(layout, headline)
    container = find_container(layout, headline, surroundings)
    headline = choose_headline(layout, headline, container.start if container else 0)
    text = article_lines(layout, container, headline, surroundings) if container else []
    title = title_of(layout, headline, titles)
    dateline = find_dateline(layout, headline, text, reader)
    published = find_published(document, metadata, dateline, url, html, reader)
    declared = metadata.first("ogtype") == "article" or any(
        re.search("Article|BlogPosting", kind) for kind in metadata.linked_data.get("@type", [])
    )
    reason = why_not_an_article(
        Evidence(
            layout, surroundings, headline, title, text, bool(published), declared, has_scripts, has_password
        )
    )
    return Page(
        title=title,
        text=text_without_credits(text),
        keywords=metadata.keywords,
        description=metadata.description,
        published=published,
        canonical_url=metadata.canonical_url,
        is_article=reason is None,
        reason=reason,
    )
