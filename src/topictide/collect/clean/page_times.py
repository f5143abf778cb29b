"""Reading times as one page writes them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone

from turbohtml import Element

from topictide.collect.clean import rules
from topictide.collect.clean.layout import DENSE_SCRIPT
from topictide.collect.times import StatedTime, find_time, parse_time

MAX_DATELINE = 250
YEAR_LAST = re.compile(r"\b\d\d?([-/.])\d\d?\1\d{4}(?P<half>.{1,10}[ap]m\b)?", re.IGNORECASE)
DAY_MONTH_YEAR = re.compile(r"\b(\d\d?)\.? (?:de )?([^\s\d,.]{2,12})\.?,? (?:del? )?(\d{4})")
MONTH_DAY_YEAR = re.compile(r"\b([^\s\d,.]{3,12}) (\d\d?), (\d{4})")
HALF_HOUR = timedelta(minutes=30)
MINUTE = timedelta(minutes=1)


@dataclass(frozen=True)
class TimeReader:
    """Knows the page's order of day and month, and takes no time from the future."""

    now: datetime | None
    language: str
    title: str

    def value(self, text: str) -> StatedTime | None:
        return self._past(parse_time(text, order=self._order(text))) if text else None

    def text(self, text: str) -> StatedTime | None:
        text = MONTH_DAY_YEAR.sub(r"\2 \1 \3", text[:MAX_DATELINE])
        text = DAY_MONTH_YEAR.sub(_in_english, text)
        return self._past(find_time(text, now=self.now, order=self._order(text)))

    def element(self, element: Element) -> StatedTime | None:
        values = (element.attr(name) or "" for name in ("datetime", "content", "title"))
        return reconciled(most_exact(map(self.value, values)), self.text(element.text.strip()))

    def _order(self, text: str) -> str | None:
        """What `03/04/2024` means. A page in plain English does not say."""
        year_last = YEAR_LAST.search(text)
        if year_last and year_last[1] == ".":
            return "dmy"
        if DENSE_SCRIPT.search(self.title):
            return "ymd" if not year_last else "mdy" if year_last["half"] else "dmy"
        return {"": None, "en": None, "en-us": "mdy"}.get(self.language.lower().replace("_", "-"), "dmy")

    def _past(self, stated: StatedTime | None) -> StatedTime | None:
        # A day's leeway, as the page's zone may be ahead of ours.
        return None if stated and self.now and (stated.value.date() - self.now.date()).days > 1 else stated


def most_exact(times: Iterable[StatedTime | None]) -> StatedTime | None:
    """The first time, or a later one that adds the time of day to it."""
    first = None
    for stated in filter(None, times):
        first = first or stated
        if stated.has_time and stated.value.date() == first.value.date():
            return stated
    return first


def reconciled(declared: StatedTime | None, shown: StatedTime | None) -> StatedTime | None:
    """The markup's time, unless the visible one adds its zone or time of day, or is earlier."""
    if not declared or not shown or not shown.has_time or shown.is_relative:
        return declared or shown
    gap = shown.value.replace(tzinfo=None) - declared.value.replace(tzinfo=None)
    if declared.value.utcoffset() == timedelta(0):
        # Markup often gives in UTC the moment that readers see on the local clock.
        offset = round(gap / HALF_HOUR) * HALF_HOUR
        if abs(gap - offset) < MINUTE and abs(offset) <= timedelta(hours=14):
            return replace(declared, value=declared.value.astimezone(timezone(offset)))
        return declared
    # Some systems write the time at which they last built the page. Whole hours apart, it is another zone.
    is_other_zone = declared.value.tzinfo and (shown.value.tzinfo or -gap % HALF_HOUR < MINUTE)
    if gap < -MINUTE and not is_other_zone:
        return replace(shown, value=shown.value.replace(tzinfo=shown.value.tzinfo or declared.value.tzinfo))
    return most_exact([declared, shown])


def _in_english(match: re.Match[str]) -> str:
    name = match[2].lower()
    month = next((month for month, stems in rules.MONTH_STEMS.items() if name.startswith(stems)), name)
    return f"{match[1]} {month} {match[3]} "
