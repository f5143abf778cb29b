"""When a page was published: what its markup declares, else its dateline, else its address."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from turbohtml import Document

from topictide.collect.clean import rules
from topictide.collect.clean.layout import Layout, Line
from topictide.collect.clean.metadata import Metadata
from topictide.collect.times import StatedTime, find_time, parse_time

URL_DAY = re.compile(r"(?<![0-9a-z])t?((?:19|20)\d\d)[-/_]?([01]\d)[-/_]?([0-3]\d)(?!\d)")
UPDATED = re.compile("updated|modified|更新|修改", re.IGNORECASE)
MAX_DATELINE = 200


@dataclass(frozen=True)
class TimeReader:
    now: datetime | None
    order: str | None

    def value(self, text: str) -> StatedTime | None:
        return self._possible(parse_time(text, order=self.order))

    def line(self, text: str) -> StatedTime | None:
        return self._possible(find_time(text, now=self.now, order=self.order))

    def _possible(self, stated: StatedTime | None) -> StatedTime | None:
        # A day's leeway, as the page's zone may be ahead of ours.
        if stated and self.now and (stated.value.date() - self.now.date()).days > 1:
            return None
        return stated


def date_order(document: Document) -> str | None:
    """How the page's language writes `03/04/2024`. Plain `en` does not say."""
    language = ((document.root and document.root.attr("lang")) or "").lower().replace("_", "-")
    if language == "en-us":
        return "mdy"
    return None if language in ("", "en") or language[:2] in ("zh", "ja", "ko", "bo") else "dmy"


def declared_times(document: Document, metadata: Metadata, reader: TimeReader) -> Iterator[StatedTime]:
    linked = metadata.linked_data
    values = [
        value
        for pattern in rules.PUBLISHED_TAGS
        for name, value in metadata.tags.items()
        if pattern.fullmatch(name)
    ]
    values[bool(metadata.first("articlepublishedtime")) : 1] = (
        [*linked.get("datePublished", [])[:1], *values[:1]]
        if not metadata.first("articlepublishedtime")
        else linked.get("datePublished", [])[:1]
    )
    if marked := document.select_one("[itemprop~=datePublished]:not(meta), time[pubdate]"):
        values.append(marked.attr("datetime") or marked.attr("content") or marked.text)
    values += linked.get("dateCreated", [])[:1]
    return filter(None, map(reader.value, values))


def shown_times(
    layout: Layout, headline: Line | None, text: list[Line], reader: TimeReader
) -> Iterator[StatedTime]:
    if not text:
        return
    anchor = headline.index if headline else text[0].index
    end = text[-1].index
    places = [
        *range(anchor + 1, min(anchor + 15, max(text[0].index + 3, anchor + 5))),
        *range(anchor, anchor - 5, -1),
        *range(text[0].index - 1, text[0].index - 10, -1),
        *range(end - 2, end + 8),
    ]
    for place in dict.fromkeys(places):
        if (
            0 <= place < len(layout.lines)
            and (line := layout.lines[place]) is not headline
            and line.size <= MAX_DATELINE
        ):
            element = (
                line.block.element.select_one("time[datetime]")
                if line.block.end - line.block.start < 3
                else None
            )
            if stated := (element and reader.value(element.attr("datetime") or "")) or reader.line(line.text):
                yield stated


def day_in_url(url: str, reader: TimeReader) -> StatedTime | None:
    match = URL_DAY.search(url)
    return reader.value("-".join(match.groups())) if match else None


def most_exact(times: list[StatedTime]) -> StatedTime | None:
    """The first time, or a later one that adds the time of day to it."""
    same_day = (time for time in times if time.has_time and time.value.date() == times[0].value.date())
    return next(same_day, times[0] if times else None)
