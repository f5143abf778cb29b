"""Reading the time columns of one file, whose dates all put day and month in the same order."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from topictide.collect.files.cells import as_name, as_text, inner
from topictide.collect.times import ORDERS, StatedTime, parse_time, readings
from topictide.errors import InputError

# A slip in the year would otherwise become the latest period, which the hot list opens on.
FURTHEST_AHEAD = timedelta(days=366)
CLOCK_ALONE = re.compile(r"\D{0,3}\d\d?[:：]\d\d(?:[:：][\d.]+)?[ apm.]{0,5}", re.IGNORECASE)


class FileTimes:
    """Reads time cells. `whole_column` is called only if a date can be read in two ways."""

    def __init__(
        self,
        zone: ZoneInfo,
        order: str | None,
        whole_column: Callable[[], Iterable[object]],
        *,
        saved_at: datetime,
        now: datetime | None,
    ) -> None:
        self.zone, self.order, self.whole_column = zone, order, whole_column
        self.saved_at = saved_at.astimezone(zone)
        self.latest = now and now + FURTHEST_AHEAD
        self.unreadable = 0

    def read(self, row: Mapping[str, object], columns: Sequence[str], place: str) -> StatedTime | None:
        """The first time in these columns. The day and the time of day may have a column each."""
        for column in columns:
            if stated := self._cell(inner(row.get(column)), column, place):
                if not stated.has_time and len(columns) > 1:
                    stated = _with_clock(stated, [inner(row.get(name)) for name in columns])
                value = stated.in_zone(self.zone)
                if self.latest is None or value.year < self.latest.year or value <= self.latest:
                    return StatedTime(value, stated.has_time, stated.is_relative)
        self.unreadable += any(as_name(row.get(column)) for column in columns)
        return None

    def _cell(self, cell: object, column: str, place: str) -> StatedTime | None:
        if type(cell) not in (str, int, float, datetime):
            cell = as_text(cell)  # Such as NaT, or a time of numpy's or pandas's own.
        elif type(cell) is datetime and cell.tzinfo is None and cell.time() == time():
            cell = cell.date()  # Data frames have no other way to hold a day.
        stated = parse_time(cell, now=self.saved_at, order=self.order)
        if stated or self.order or not readings(cell):
            return stated
        orders = possible_orders(self.whole_column())
        if len(orders) != 1:
            options = " or ".join(f"--date-order {order}" for order in orders or ORDERS[:2])
            raise InputError(
                f"{place}: the column {column!r} does not settle whether {cell} has its day or its month "
                f"first; set {options} (date_order in topictide.toml)"
            )
        self.order = orders[0]
        return parse_time(cell, now=self.saved_at, order=self.order)


def possible_orders(cells: Iterable[object]) -> list[str]:
    """The orders in which every date of a column is a real day."""
    orders = set(ORDERS)
    years: defaultdict[str, set[int]] = defaultdict(set)
    for cell in cells:
        if found := readings(inner(cell)):
            orders &= found.keys()
            for order, stated in found.items():
                years[order].add(stated.value.year)
    # 13/04/24, 14/04/24 and 15/04/24 are three days of one year, not one day of three years.
    fewest = min((len(years[order]) for order in orders), default=0)
    return [order for order in ORDERS if order in orders and len(years[order]) == fewest]


def _with_clock(day: StatedTime, cells: Sequence[object]) -> StatedTime:
    for cell in cells:
        if isinstance(cell, time) or (isinstance(cell, str) and CLOCK_ALONE.fullmatch(cell.strip())):
            stated = parse_time(f"{day.isoformat()} {cell}") or day
            return StatedTime(stated.value, stated.has_time, day.is_relative)
    return day
