"""Attention over time: the topic-by-period table behind the chart and the sparklines."""

from collections import Counter
from datetime import date, timedelta

from topictide.report import measures
from topictide.report.model import Report, Trend
from topictide.scope import Span, first_day, midnight
from topictide.store.database import Store

UNITS = ("day", "week", "month", "quarter", "year")
# The most columns that the table can show on a printed page.
MOST_COLUMNS = 31
# With fewer, each column would be a slab.
FEWEST_COLUMNS = 7
# Days shown before a period, to put it in context.
LEAD_DAYS = {"week": 21, "month": 150}
USUAL_LEAD_DAYS = 13
# Days shown before a period that has few documents.
SPARSE_LEAD_DAYS = 90


def add_trend(store: Store, report: Report) -> None:
    """Give the report its columns, and each hot topic its row."""
    window = _window(store, report)
    if window is None:
        return
    first, last = window
    unit, days = columns(min(first, last - timedelta(FEWEST_COLUMNS - 1)), last)
    zone = report.written_at.tzinfo
    shown = Span("range", midnight(days[0], zone), report.scope.span.end)
    rows = measures.read_trend(store, report.scope.during(shown), unit, [t.topic_id for t in report.hot])
    cells = {(row["topic_id"], row["first_day"]): row["attention"] for row in rows}
    totals: Counter[date] = Counter()
    for (_, day), attention in cells.items():
        totals[day] += attention
    report.trend = Trend(unit, days, [totals[day] for day in days])
    for topic in report.hot:
        topic.trend = [cells.get((topic.topic_id, day), 0) for day in days]


def _window(store: Store, report: Report) -> tuple[date, date] | None:
    span, last = report.scope.span, report.totals.last_day
    if last is None:
        return None
    if span.first_day is None:
        first = min((topic.first_at.date() for topic in report.hot if topic.first_at), default=None)
        return (first, last) if first else None
    lead = max(LEAD_DAYS.get(span.period, USUAL_LEAD_DAYS), SPARSE_LEAD_DAYS * report.is_sparse)
    return max(span.first_day - timedelta(lead), measures.read_extent(store)[0] or last), last


def columns(first: date, last: date) -> tuple[str, list[date]]:
    """The finest unit that fits, and the first day of each column."""
    for unit in UNITS:
        days = [first_day(unit, last)]
        while days[-1] > first and len(days) < MOST_COLUMNS:
            days.append(first_day(unit, days[-1] - timedelta(1)))
        if days[-1] <= first:
            break
    return unit, days[::-1]
