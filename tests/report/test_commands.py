import json
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

from topictide.discover.corrections import label
from topictide.errors import InputError
from topictide.report.captions import Captions
from topictide.report.choice import latest_span
from topictide.report.step import write_report
from topictide.report.store import is_outdated, scheduled_until
from topictide.report.writing import write_scheduled
from topictide.scope import Span
from topictide.services import reports
from topictide.step import Run


def two_days(archive):
    archive.add(1, "2024-03-04 10:00", 30, source="north")
    archive.add(2, "2024-03-05 10:00", 20, source="south", title="Harbour \x1b[31mfire")


@pytest.mark.slow
def test_topics_covers_the_latest_period_or_the_one_named(fill, cli):
    fill(two_days)

    def listed(*options):
        return [row["topic_id"] for row in json.loads(cli("topics", "--format", "json", *options))]

    assert listed() == listed("--from", "2024-03-05") == [2]
    assert (
        listed("--date", "2024-03-04") == listed("--to", "2024-03-04") == listed("--source", "north") == [1]
    )
    assert listed("--period", "week") == listed("--since", "2024-03-04T09:00") == [1, 2]
    assert listed("--period", "all", "--top", 1) == [1]
    assert listed("--since", "24h") == []
    assert "100.0%" in cli("topics")
    assert "Harbour" in cli("topics") and "\x1b" not in cli("topics")
    assert listed("--period", "all", "--matching", "harbour") == [2]
    assert listed("--source", "https://www.north/news") == [1]


@pytest.mark.slow
def test_report_prints_the_paths_that_it_wrote(fill, cli):
    fill(two_days)
    paths = list(
        map(Path, cli("report", "--period", "month", "--format", "md", "--format", "html").splitlines())
    )
    assert [path.name for path in paths] == ["month-2024-03.md", "month-2024-03.html"]
    assert "Monthly report" in paths[1].read_text(encoding="utf-8")
    filtered = Path(cli("report", "--period", "month", "--source", "north", "--language", "zh").strip())
    assert filtered != paths[1]
    assert "热点月报" in filtered.read_text(encoding="utf-8")


@pytest.mark.slow
def test_mistakes_name_their_fix(fill, cli):
    fill(two_days)
    for options, message in {
        "--source nort": "try north",
        "--where district=1": "no kept column",
        "--where district": "COLUMN=VALUE",
        "--since yesterday": "use 24h",
        "--since 24h --period day": "only one of",
        "--from 2024-03-05 --to 2024-03-04": "after --to",
        "--date 0001-01-01": "between the years",
        "--rank-by likes": "have no likes",
        "--rank-by burst --period all": "no past",
    }.items():
        with pytest.raises(InputError, match=message):
            cli("topics", *options.split())


def test_the_default_period_is_the_shortest_with_enough_documents(archive, workspace):
    periods = []
    for at, copies in (
        (None, 1),
        ("2024-03-01", 5),
        ("2024-03-04", 15),
        ("2024-03-05", 5),
        ("2024-03-05", 15),
    ):
        archive.add(1, at, copies)
        periods.append(latest_span(archive.store, workspace.settings).period)
    assert periods == ["all", "month", "month", "week", "day"]


@pytest.mark.slow
def test_a_row_dated_in_the_future_is_not_the_latest_period(archive, workspace):
    today = datetime.now(workspace.settings.zone).date()
    for topic in range(1, 41):
        archive.add(topic % 30 + 1, today.isoformat())
    archive.add(50, (today + timedelta(300)).isoformat())
    span = latest_span(archive.store, workspace.settings)
    assert (span.period, span.first_day) == ("day", today)
    assert "leaves out 1 document dated in the future" in Captions(archive.report(span)).conditions
    assert archive.report().totals.last_day == archive.report().trend.last_day == today


@pytest.mark.parametrize(
    ("last", "period"), [("2024-03-24", "week"), ("2024-03-18", "month"), ("2024-04-01", "range")]
)
def test_a_slow_feed_gets_a_period_long_enough_to_rank(archive, workspace, last, period):
    """Twenty topics a day, of which three come back on the next."""
    end = datetime.fromisoformat(f"{last}T10:00+08:00")
    times = [end - timedelta(day) for day in range(90)]
    rows = [
        {"topic_id": 17 * day + n + 1, "counted_at": at} for day, at in enumerate(times) for n in range(20)
    ]
    archive.add_rows([row | {"collected_at": end, "has_time": True} for row in rows])
    assert latest_span(archive.store, workspace.settings).period == period


@pytest.mark.slow
def test_a_correction_names_the_reports_that_it_outdates(fill, cli, workspace):
    fill(two_days)
    for options in (
        "--date 2024-03-04",
        "--date 2024-03-05",
        "--period month",
        "--topic 1",
        "--topic 2",
        "--topic T2",
    ):
        cli("report", *options.split())
    assert [path.stem for path in reports.stale_reports(workspace, [2])] == [
        "day-2024-03-05",
        "month-2024-03",
        "thread-2-all",
        "topic-2-all",
    ]


@pytest.mark.slow
def test_runs_keep_one_file_and_rewrite_it_only_after_a_change(archive, workspace):
    two_days(archive)

    def stored_after_a_run():
        archive.tokenise()
        if is_outdated(archive.store, workspace):
            paths = write_report(archive.store, Run(workspace, 1, ())).paths
            assert paths == list(workspace.reports_folder.iterdir())
        return archive.store.rows("select report_id, topic_id, attention from hot_lists order by all")

    first = stored_after_a_run()
    assert first == stored_after_a_run() == [{"report_id": 1, "topic_id": 2, "attention": 20}]
    archive.add(2, "2024-03-05 11:00")
    assert stored_after_a_run() == [*first, {"report_id": 2, "topic_id": 2, "attention": 21}]
    label(archive.store, 2, "rename", "Renamed")
    stored_after_a_run()
    assert "Renamed" in (workspace.reports_folder / "latest.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_scheduled_reports_are_recorded_even_when_empty(archive, workspace):
    two_days(archive)
    archive.tokenise()
    zone = workspace.settings.zone
    week = Span.around("week", date(2024, 3, 5), zone)
    now = datetime.now(zone)
    assert scheduled_until(archive.store, "week") is None
    _, paths = write_scheduled(archive.store, workspace, week)
    write_scheduled(archive.store, workspace, Span("since", now - timedelta(1), now))
    assert [path.name for path in paths] == ["week-2024-03-04.html"]
    assert [scheduled_until(archive.store, kind) for kind in ("day", "week", "since")] == [
        None,
        week.end,
        now,
    ]
