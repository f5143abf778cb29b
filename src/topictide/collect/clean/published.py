"""When a page was published: what its markup declares, its dateline, its address or its scripts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone

from turbohtml import Document, Element

from topictide.collect.clean import rules
from topictide.collect.clean.layout import DENSE_SCRIPT, Layout, Line
from topictide.collect.clean.metadata import Metadata
from topictide.collect.clean.surroundings import is_headline_link
from topictide.collect.clean.trim import is_sentence
from topictide.collect.times import StatedTime, find_time, parse_time

URL_DAY = re.compile(r"[/_-]t?((?:19|20)\d\d)[-/_]?([01]\d)[-/_]?([0-3]\d)(?!\d)")
SCRIPT_TIME = re.compile(
    r"""[pP]ub(?:lish(?:ed)?|lication)?_?(?:[dD]ate|[tT]ime|[aA]t)\\?["']?\s?[:=]\s?\\?["']?(\d[^"'\\,;}]{7,30})"""
)
DOTTED_DATE = re.compile(r"\b\d\d?\.\d\d?\.\d{4}")
MAX_DATELINE = 250
# How many lines from the headline or the ends of the text a dateline may stand.
REACH = 12
HALF_HOUR = timedelta(minutes=30)


@dataclass(frozen=True)
class TimeReader:
    """Reads times as one page writes them, and takes none from the future."""

    now: datetime | None
    order: str | None

    def value(self, text: str) -> StatedTime | None:
        return self._past(parse_time(text, order=self.order))

    def text(self, text: str) -> StatedTime | None:
        order = "dmy" if DOTTED_DATE.search(text) else self.order
        return self._past(find_time(text, now=self.now, order=order))

    def element(self, element: Element) -> StatedTime | None:
        values = filter(None, map(element.attr, ("datetime", "content", "title")))
        return most_exact([*map(self.value, values), self.text(element.text.strip()[:MAX_DATELINE])])

    def _past(self, stated: StatedTime | None) -> StatedTime | None:
        # A day's leeway, as the page's zone may be ahead of ours.
        return None if stated and self.now and (stated.value.date() - self.now.date()).days > 1 else stated


def date_order(language: str, title: str) -> str | None:
    """How a page in this language writes `03/04/24`. Plain English does not say."""
    language = language.lower().replace("_", "-")
    if DENSE_SCRIPT.search(title):
        return "ymd"
    return {"": None, "en": None, "en-us": "mdy"}.get(language, "dmy")


def find_published(
    document: Document,
    metadata: Metadata,
    dateline: StatedTime | None,
    url: str | None,
    html: str,
    reader: TimeReader,
) -> StatedTime | None:
    declared = most_exact(_declared(document, metadata, reader))
    if declared and dateline:
        return _reconciled(declared, dateline)
    return declared or dateline or most_exact(_implied(metadata, url, html, reader))


def find_dateline(
    layout: Layout, headline: Line | None, text: list[Line], reader: TimeReader
) -> StatedTime | None:
    """The likeliest time shown beside the headline, or at either end of the text."""
    ends = [(text[0].index, 2), (text[-1].index, 8)] if text else []
    anchors = [(headline.index + 1, 0), *ends] if headline else ends
    distances: dict[int, float] = {}
    for anchor, handicap in anchors:
        for index in range(max(0, anchor - REACH), min(len(layout.lines), anchor + REACH)):
            # Above the headline is where a site shows today's date.
            distance = abs(index - anchor) + handicap + 4 * bool(headline and index < headline.index)
            distances[index] = min(distance, distances.get(index, distance))
    found = []
    for index, distance in distances.items():
        line = layout.lines[index]
        if line is not headline and (scored := _as_dateline(line, layout.lines[max(0, index - 1)], reader)):
            found.append((distance - scored[0], scored[1]))
    return most_exact(
        stated for distance, stated in sorted(found, key=lambda pair: pair[0]) if distance < REACH + 2
    )


def most_exact(times: Iterable[StatedTime | None]) -> StatedTime | None:
    """The first time, or a later one that adds the time of day to it."""
    first = None
    for stated in filter(None, times):
        first = first or stated
        if stated.has_time and stated.value.date() == first.value.date():
            return stated
    return first


def _as_dateline(line: Line, previous: Line, reader: TimeReader) -> tuple[float, StatedTime] | None:
    """A line's time, and how many lines of distance its wording makes up for."""
    if line.size > MAX_DATELINE:
        return None
    label = rules.PUBLISHED_LABEL.search(line.text)
    element = (
        line.box.element.closest("time") or line.box.element.select_one("time[datetime], abbr[title]")
        if line.box.height == 1
        else None
    )
    stated = most_exact(
        [
            element and reader.element(element),
            label and reader.text(line.text[label.end() :]),
            reader.text(line.text),
        ]
    )
    if not stated:
        return None
    wording = f"{previous.text} {line.text}" if previous.size < 20 else line.text
    if rules.PUBLISHED_LABEL.search(wording):
        return 8 + 3 * stated.has_time, stated
    is_named = any(rules.TIME_NAME.search(box.names) for box in line.box.outwards(max_height=2))
    if not (element or is_named or stated.has_time) and is_sentence(line):
        return None
    if (
        not element
        and (is_headline_link(line) or (is_headline_link(previous) and not stated.has_time))
        and not is_named
    ):
        return None
    return 3 * stated.has_time + 2 * (is_named or bool(element)) - 4 * bool(
        rules.MODIFIED_LABEL.search(wording)
    ), stated


def _declared(document: Document, metadata: Metadata, reader: TimeReader) -> Iterator[StatedTime | None]:
    yield reader.value(metadata.first("articlepublishedtime"))
    yield reader.value(metadata.first("datePublished", "pubDate"))
    for pattern in rules.PUBLISHED_TAGS:
        yield from (reader.value(metadata.first(name)) for name in metadata.tags if pattern.fullmatch(name))
    if marked := document.select_one("[itemprop~=datePublished], time[pubdate]"):
        yield reader.element(marked)


def _implied(
    metadata: Metadata, url: str | None, html: str, reader: TimeReader
) -> Iterator[StatedTime | None]:
    yield reader.value(metadata.first("dateCreated", "uploadDate"))
    for address in (url, metadata.canonical_url, metadata.first("ogurl")):
        if day := URL_DAY.search(address or ""):
            yield reader.value("-".join(day.groups()))
    # Several different ones belong to a list of other articles.
    if len(values := set(SCRIPT_TIME.findall(html))) <= 2:
        yield from map(reader.value, sorted(values))
    yield from (
        reader.value(metadata.first(name)) for name in metadata.tags if rules.MODIFIED_TAG.fullmatch(name)
    )


def _reconciled(declared: StatedTime, dateline: StatedTime) -> StatedTime | None:
    """The markup's time, unless the dateline shows its zone, its time of day, or that it is only an update."""
    if not dateline.has_time or dateline.is_relative:
        return declared
    shown = dateline.value.replace(tzinfo=None)
    if declared.value.utcoffset() == timedelta(0):
        # Markup often gives in UTC the moment that readers see on the local clock.
        gap = shown - declared.value.replace(tzinfo=None)
        offset = round(gap / HALF_HOUR) * HALF_HOUR
        if abs(gap - offset) < timedelta(minutes=1) and abs(offset) <= timedelta(hours=14):
            return replace(declared, value=declared.value.astimezone(timezone(offset)))
        return declared
    if not dateline.value.tzinfo and shown < declared.value.replace(tzinfo=None) - timedelta(minutes=1):
        return replace(dateline, value=shown.replace(tzinfo=declared.value.tzinfo))
    return most_exact([declared, dateline])
