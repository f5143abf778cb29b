"""Parsing times as pages, feeds and spreadsheets state them. Nothing here reads the clock."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from decimal import Decimal

from topictide.collect import time_forms as forms

ORDERS = ("dmy", "mdy", "ymd")
YEARS = range(1800, 2100)
# What programs write for "no date".
PLACEHOLDERS = {date(1899, 12, 30), date(1899, 12, 31), date(1900, 1, 1), date(1970, 1, 1)}
EXCEL_EPOCH = datetime(1899, 12, 30)
UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# A longer value is prose, and a date inside it is not the value's meaning.
LONGEST_VALUE = 120


@dataclass(frozen=True, slots=True)
class StatedTime:
    """A time that is naive unless its offset was stated. A relative one was counted from `now`."""

    value: datetime
    has_time: bool
    is_relative: bool = False

    def in_zone(self, zone: tzinfo) -> datetime:
        """The instant, taking `zone` for a time that states none."""
        return self.value if self.value.tzinfo else self.value.replace(tzinfo=zone)

    def isoformat(self) -> str:
        return self.value.isoformat() if self.has_time else self.value.date().isoformat()


def parse_time(value: object, *, now: datetime | None = None, order: str | None = None) -> StatedTime | None:
    """Read a value that is a time: text, a date, an Excel date or a Unix time.

    `now`, in the source's zone, anchors `3小时前` and dates with no year. `order` settles `03/04/2024`.
    A value that needs one of them and lacks it gives None, as does an impossible date.
    """
    if isinstance(value, datetime):
        return _plausible(StatedTime(value, True))
    if isinstance(value, date):
        return _plausible(StatedTime(datetime(value.year, value.month, value.day), False))
    if not isinstance(value, str | int | float | Decimal):
        return None
    text = str(value).strip()
    if len(text) > LONGEST_VALUE:
        return None
    if forms.ISO.fullmatch(text):
        with suppress(ValueError):
            return _plausible(StatedTime(datetime.fromisoformat(text), len(text) > len("2019-11-16")))
    if match := forms.SLASHED.fullmatch(text):
        with suppress(ValueError):
            year, month, day, hour, minute, second = map(int, match.groups("0"))
            return _plausible(StatedTime(datetime(year, month, day, hour, minute, second), True))
    text = _fold(text)
    if forms.NUMBER.fullmatch(text):
        return _plausible(_from_number(text))
    return _find(text, now, order, is_whole=True)


def find_time(text: str, *, now: datetime | None = None, order: str | None = None) -> StatedTime | None:
    """The first full date in a line of text, with its time of day; failing that, a relative one."""
    return _find(_fold(text), now, order, is_whole=False)


def readings(value: object) -> dict[str, StatedTime]:
    """For a date such as `03/04/2024`, what it means in each order that gives a real day."""
    if not isinstance(value, str) or len(value) > LONGEST_VALUE:
        return {}
    match = forms.UNORDERED_DATE.search(_fold(value))
    return _readings(match) if match else {}


def _fold(text: str) -> str:
    """The text in lower case, with ASCII digits."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", text).lower().translate(forms.PLAIN_CHARACTERS)
    return forms.CHINESE_NUMBER.sub(_arabic, text)


def _arabic(match: re.Match[str]) -> str:
    tens, has_ten, units = match[0].translate(forms.CHINESE_DIGITS).partition("十")
    return (tens or "1") + (units or "0") if has_ten else tens


def _plausible(stated: StatedTime | None) -> StatedTime | None:
    if stated and stated.value.year in YEARS and stated.value.date() not in PLACEHOLDERS:
        return stated
    return None


def _from_number(text: str) -> StatedTime | None:
    digits = text.partition(".")[0]
    if match := forms.COMPACT.fullmatch(digits):
        with suppress(ValueError):
            year, month, day, hour, minute, second = map(int, match.groups("0"))
            return StatedTime(datetime(year, month, day, hour, minute, second), match[4] is not None)
    if len(digits) == 5:
        seconds = round(float(text) * 86400)
        return StatedTime(EXCEL_EPOCH + timedelta(seconds=seconds), seconds % 86400 != 0)
    if len(digits) in (9, 10, 12, 13, 16, 19):  # Seconds, or thousandths of the unit before.
        return StatedTime(UNIX_EPOCH + timedelta(seconds=int(digits) // 1000 ** (len(digits) // 3 - 3)), True)
    return None


def _find(text: str, now: datetime | None, order: str | None, *, is_whole: bool) -> StatedTime | None:
    matches = _full_dates(text) or _full_dates(_with_english_months(text))
    for match in sorted(matches, key=re.Match.start):
        if match.re is not forms.UNORDERED_DATE:
            stated = _on_day(match, match["year"], match["month"], match["day"])
        elif is_whole or len(match["third"]) == 4 or forms.CLOCK_AFTER.match(text, match.end()):
            stated = _in_order(_readings(match), order)
        else:
            continue  # As likely a version or a score.
        if stated:
            return stated
    # The day and month of an impossible date are not a date in this year.
    return _relative(text, now) if now and not matches else None


def _full_dates(text: str) -> list[re.Match[str]]:
    return [match for form in forms.FULL_DATES for match in form.finditer(text)]


def _with_english_months(text: str) -> str:
    """The text with a date such as `14. Okt 2020` in English; or "" if it has none."""
    for match in (match for form in forms.FOREIGN_DATES for match in form.finditer(text)):
        for month, stems in forms.MONTH_STEMS.items():
            if match["month"].startswith(tuple(stems.split())):
                return f"{text[: match.start()]}{match['day']} {month} {match['year']}{text[match.end() :]}"
    return ""


def _readings(match: re.Match[str]) -> dict[str, StatedTime]:
    first, second, third = match.group("first", "second", "third")
    found = {"dmy": _on_day(match, third, second, first), "mdy": _on_day(match, third, first, second)}
    if len(first) == 2 and len(third) <= 2:
        found["ymd"] = _on_day(match, first, second, third)
    return {order: stated for order, stated in found.items() if stated}


def _in_order(found: dict[str, StatedTime], order: str | None) -> StatedTime | None:
    if order in found:
        return found[order]
    meanings = set(found.values())
    return meanings.pop() if len(meanings) == 1 else None


def _on_day(match: re.Match[str], year: str, month: str, day: str) -> StatedTime | None:
    century = 0 if len(year) != 2 else 2000 if int(year) < 70 else 1900
    try:
        midnight = datetime(century + int(year), forms.MONTHS.get(month[:3]) or int(month), int(day))
    except ValueError:
        return None
    return _plausible(_with_clock(midnight, match)) if midnight.year in YEARS else None


def _with_clock(midnight: datetime, day: re.Match[str]) -> StatedTime:
    """Add the time of day that stands in, after or before a date."""
    text = day.string
    if day.re is forms.CLOCK_INSIDE_DATE:
        clock: re.Match[str] | None = day
    else:
        clock = forms.CLOCK_AFTER.match(text, day.end()) or forms.CLOCK_BEFORE.search(
            text, max(0, day.start() - 40), day.start()
        )
    if not clock:
        return StatedTime(midnight, False)
    hour, minute, second = (int(clock[name] or 0) for name in ("hour", "minute", "seconds"))
    hour = _on_24_hours(hour, clock["half"] or clock["part"])
    if (hour, minute, second) > (24, 0, 0) or minute > 59 or second > 60:
        return StatedTime(midnight, False)
    value = midnight + timedelta(hours=hour, minutes=minute, seconds=second)
    return StatedTime(value.replace(tzinfo=_zone(clock)), True)


def _on_24_hours(hour: int, half: str | None) -> int:
    if not half or hour > 12:
        return hour
    if half == "中午":
        return hour + 12 if hour < 6 else hour
    if half in forms.EVENING:
        return hour + 12
    return hour % 12 + (12 if half in ("p", "下午") else 0)


def _zone(clock: re.Match[str]) -> tzinfo | None:
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        return timezone(offset if clock["sign"] == "+" else -offset)
    if clock["zone"]:
        return timezone(timedelta(hours=forms.ZONES[clock["zone"]]))
    return timezone(timedelta(hours=8)) if forms.CHINA_TIME.search(clock.string) else None


def _relative(text: str, now: datetime) -> StatedTime | None:
    today = datetime(now.year, now.month, now.day)
    if match := forms.AGO.search(text):
        count = 0.5 if match["count"] == "半" else int(match["count"]) if match["count"].isdigit() else 1
        seconds = forms.UNIT_SECONDS[match["unit"]]
        if seconds < 86400:
            then = now.astimezone(UTC) if now.tzinfo else now
            return StatedTime(then - timedelta(seconds=count * seconds), True, True)
        days = timedelta(days=int(count * seconds / 86400))
        stated = _with_clock(today - days, match) if days.days < 36500 else None
    elif match := forms.NAMED_DAY.search(text):
        stated = _with_clock(today - timedelta(days=forms.DAYS_BACK[match[0]]), match)
    elif match := next(filter(None, (form.search(text) for form in forms.YEARLESS_DATES)), None):
        days_ = (_on_day(match, str(now.year - back), match["month"], match["day"]) for back in range(5))
        # A day's leeway, as the source's zone may be ahead of the one we were given.
        stated = next((day for day in days_ if day and (day.value.date() - now.date()).days <= 1), None)
    else:
        return StatedTime(now, True, True) if forms.JUST_NOW.search(text) else None
    return stated and StatedTime(stated.value, stated.has_time, True)
