"""The options by which `topics` and `report` choose what to cover."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

import click

from topictide.errors import InputError

if TYPE_CHECKING:
    from topictide.report.model import Report
    from topictide.scope import Scope, Span
    from topictide.settings import Settings
    from topictide.store.database import Store

DURATION = re.compile(r"([1-9]\d{0,3}) ?([mhdw])")
UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
YEARS = range(1000, 9000)
DAY: dict[str, Any] = {
    "type": click.DateTime(["%Y-%m-%d", "%Y/%m/%d", "%Y年%m月%d日"]),
    "metavar": "YYYY-MM-DD",
}
OPTIONS = (
    click.option(
        "--period",
        type=click.Choice(["day", "week", "month", "all"]),
        help="The period's length.  [default: the shortest that has enough documents]",
    ),
    click.option("--date", "day", **DAY, help="A day in the period.  [default: the last with documents]"),
    click.option("--from", "first", **DAY, help="The first day of a range."),
    click.option("--to", "last", **DAY, help="The last day of a range."),
    click.option("--since", metavar="WHEN", help="From then until now: 24h, 7d, or 2024-05-01T08:00."),
    click.option("--source", "sources", multiple=True, metavar="NAME", help="Only this source; repeatable."),
    click.option("--where", multiple=True, metavar="COLUMN=VALUE", help="Only this value of a kept column."),
    click.option(
        "--rank-by",
        type=click.Choice(["heat", "attention", "burst", "sources", "senders", "likes", "dislikes"]),
        default="heat",
        show_default=True,
        help="The measure that orders the list.",
    ),
    click.option("--top", type=click.IntRange(1, 1000), metavar="N", help="Topics to list.  [default: 15]"),
)


def scope_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(OPTIONS):
        command = option(command)
    return command


def with_report_settings(settings: "Settings", **given: object) -> "Settings":
    """The settings, with the options that were given in place of those in [report]."""
    from msgspec.structs import replace

    changes = {name: value for name, value in given.items() if value is not None}
    return replace(settings, report=replace(settings.report, **changes))


def chosen_scope(
    store: "Store",
    settings: "Settings",
    sources: tuple[str, ...],
    where: tuple[str, ...],
    rank_by: str,
    **when: Any,
) -> "Scope":
    from topictide.report.hot_list import latest_span
    from topictide.report.measures import read_kept_names, read_source_names
    from topictide.scope import Scope

    if any("=" not in condition for condition in where):
        raise InputError("--where takes COLUMN=VALUE, as in --where district=North")
    kept = dict(condition.split("=", 1) for condition in where)
    if len(kept) < len(where):
        raise InputError("--where names one column twice; give each column one value")
    if sources:
        _check_known("source", sources, read_source_names(store))
    if kept:
        if not (names := read_kept_names(store)):
            raise InputError("there is no kept column; import the file again with `run FILE --keep COLUMN`")
        _check_known("kept column", tuple(kept), names)
    scope = Scope(sources=sources, kept=kept, rank_by=rank_by)
    return scope.during(
        _named_span(store, settings, **when) or latest_span(store, settings, when["period"], scope)
    )


def explain_empty(store: "Store", report: "Report") -> None:
    """An empty list is most often a mistyped date or value, or an archive asked about today."""
    from topictide.report.measures import read_extent

    if not report.totals.document_count:
        first, last = read_extent(store)
        stored = f"the stored ones are dated {first} to {last}" if first else "none that is stored has a date"
        filters = " and passes the filters" * bool(report.scope.sources or report.scope.kept)
        click.echo(f"No document is in this period{filters}; {stored}.", err=True)


def _check_known(kind: str, given: tuple[str, ...], known: list[str]) -> None:
    from difflib import get_close_matches

    for name in given:
        if name not in known:
            nearest = ", ".join(get_close_matches(name, known, 5, 0))
            raise InputError(
                f"no {kind} is named {name!r}; " + (f"try {nearest}" if known else "there are none")
            )


def _named_span(
    store: "Store",
    settings: "Settings",
    period: str | None,
    day: datetime | None,
    first: datetime | None,
    last: datetime | None,
    since: str | None,
) -> "Span | None":
    from topictide.report.measures import read_extent
    from topictide.scope import Span

    if sum(map(bool, (period or day, first or last, since))) > 1:
        raise InputError("give only one of --period with --date, --from with --to, and --since")
    if any(given.year not in YEARS for given in (day, first, last) if given):
        raise InputError(f"give a date between the years {YEARS[0]} and {YEARS[-1]}")
    if since:
        now = datetime.now(settings.zone)
        return Span("since", _moment(since, now), now)
    if day:
        if period == "all":
            raise InputError("--date needs --period day, week or month")
        return Span.around(period or "day", day.date(), settings.zone)
    if given := first or last:
        if first and last and first > last:
            raise InputError("--from is after --to")
        ends = [given.date(), *filter(None, read_extent(store))]
        return Span.of_days(
            first.date() if first else min(ends), last.date() if last else max(ends), settings.zone
        )
    return None


def _moment(text: str, now: datetime) -> datetime:
    if duration := DURATION.fullmatch(text):
        # In UTC, 24 hours are 24 hours also when the clocks change.
        moment = now.astimezone(UTC) - timedelta(**{UNITS[duration[2]]: int(duration[1])})
    else:
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise InputError(f"cannot read --since {text!r}; use 24h, 7d or 2024-05-01T08:00") from None
        moment = moment.replace(tzinfo=moment.tzinfo or now.tzinfo)
    if moment.year not in YEARS or moment >= now:
        raise InputError(f"--since {text} is not a time between the year {YEARS[0]} and now")
    return moment.astimezone(now.tzinfo)
