"""The publication time that a page gives outside its visible text."""

import re
from collections.abc import Iterator

from turbohtml import Document

from topictide.collect.clean import rules
from topictide.collect.clean.metadata import Metadata
from topictide.collect.clean.page_times import TimeReader
from topictide.collect.times import StatedTime

URL_DAYS = (
    re.compile(r"[/_-]t?((?:19|20)\d\d)[-/_]?([01]\d)[-/_]?([0-3]\d)(?!\d)"),
    re.compile(r"/((?:19|20)\d\d)/(\d\d?|[a-z]{3})/(\d\d?)/"),
)
SCRIPT_TIME = re.compile(
    r"""ub(?<=[pP]ub)(?:(?:lish(?:ed)?|lication)?_?(?:[dD]ate|[tT]ime|[aA]t)|lished)"""
    r"""\\?["']?\s?[:=]\s?\\?["']?(\d[^"'\\,;}]{7,30})"""
)
TIME_ELEMENTS = (
    ":is(time[datetime], [class*=time][title], [class*=date][title]):not(aside *, nav *, footer *)"
)


def declared_times(document: Document, metadata: Metadata, reader: TimeReader) -> Iterator[StatedTime | None]:
    """What the markup names as the publication time, the most trusted first."""
    yield reader.value(metadata.first("articlepublishedtime"))
    yield reader.value(metadata.first("datePublished", "pubDate"))
    for pattern in rules.PUBLISHED_TAGS:
        yield from (reader.value(metadata.first(name)) for name in metadata.tags if pattern.fullmatch(name))
    if marked := document.select_one("[itemprop~=datePublished], time[pubdate]"):
        yield reader.element(marked)


def implied_times(
    html: str, url: str | None, document: Document, metadata: Metadata, reader: TimeReader
) -> Iterator[StatedTime | None]:
    """Weaker signs, for a page that neither declares nor shows its time."""
    yield reader.value(metadata.first("dateCreated", "uploadDate"))
    for address in (url, metadata.canonical_url, metadata.first("ogurl")):
        days = filter(None, (form.search(address or "") for form in URL_DAYS))
        yield from (reader.value("-".join(day.groups())) for day in days)
    yield _on_one_day([reader.value(value) for value in SCRIPT_TIME.findall(html)[:20]])
    yield _on_one_day([reader.element(element) for element in document.select(TIME_ELEMENTS)[:20]])
    yield from (
        reader.value(metadata.first(name)) for name in metadata.tags if rules.MODIFIED_TAG.fullmatch(name)
    )


def _on_one_day(times: list[StatedTime | None]) -> StatedTime | None:
    """Times on several days belong to a list of other articles."""
    found = [stated for stated in times if stated]
    return found[0] if len({stated.value.date() for stated in found}) == 1 else None
