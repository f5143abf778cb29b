"""The report for programs: CSV and JSON."""

import csv
import io
from datetime import date

import msgspec

from topictide.report.escaping import csv_cell
from topictide.report.model import Report, Topic

NESTED = ("trend", "threads", "timeline", "sources", "articles")
FIELDS = [name for name in Topic.__struct_fields__ if name not in NESTED]
HEADER = [*FIELDS, "period", "period_start"]


def flat_rows(report: Report) -> list[list[object]]:
    """The first ranks, unfolded, and then the topics set apart."""
    span = report.scope.span
    return [
        [*(getattr(topic, name) for name in FIELDS), span.period, span.first_day]
        for topic in (*report.hot[: report.top], *report.apart)
    ]


def csv_rows(report: Report) -> list[list[object]]:
    return [list(map(_cell, row)) for row in flat_rows(report)]


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "; ".join(value)
    if isinstance(value, date):
        return value.isoformat()
    return csv_cell(value) if isinstance(value, str) else value


def to_csv(report: Report) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([HEADER, *csv_rows(report)])
    return text.getvalue()


def to_json(report: Report) -> str:
    return msgspec.json.format(msgspec.json.encode(report)).decode() + "\n"
