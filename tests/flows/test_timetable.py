from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topictide.errors import InputError
from topictide.orchestration.reports import write_due
from topictide.orchestration.timetable import CRAWL, Job
from topictide.workspace import Workspace

SHANGHAI = ZoneInfo("Asia/Shanghai")


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=SHANGHAI)


def configured(workspace, text):
    workspace.create()
    workspace.settings_path.write_text(text, encoding="utf-8")
    return Workspace(workspace.folder)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ('cron = "every hour"', "five fields"),
        ('cron = "61 * * * *"', "cron is"),
        ('cron = "0 9 * * 5L"', "cron is"),
        ('cron = "R 9 * * *"', "name no time"),
        ('cron = "0 0 31 2 *"', "cron is"),
        ('cron = "0 * * * *"\nevery_minutes = 5', "not both"),
        ("every_minutes = 0", "every_minutes"),
        ('report_time = "8am"', "report_time"),
        ('reports = ["year"]', "reports"),
    ],
)
def test_a_wrong_schedule_is_named(workspace, setting, cause):
    with pytest.raises(InputError, match=cause):
        _ = configured(workspace, f"[schedule]\n{setting}").settings


def test_the_crawl_keeps_its_turns_until_there_is_a_source(workspace):
    assert (Job(workspace, CRAWL).is_scheduled, Job(workspace, CRAWL).is_idle) == (True, True)
    assert not Job(configured(workspace, '[[sources]]\nlocation = "inbox"'), CRAWL).is_idle


def test_the_crawl_is_due_at_first_and_then_an_interval_after_the_last(workspace):
    job = Job(workspace, CRAWL)
    assert job.is_overdue(at("2026-03-02 09:00"))
    job.record(at("2026-03-02 09:00"))
    assert not job.is_overdue(at("2026-03-02 09:59"))
    assert job.is_overdue(at("2026-03-02 10:00"))


def test_cron_is_read_in_the_workspaces_zone(workspace):
    job = Job(configured(workspace, 'timezone = "Europe/Paris"\n[schedule]\ncron = "0 7 * * *"'), CRAWL)
    # The clocks go forward in between.
    assert (
        job.next_after(datetime.fromisoformat("2026-03-28T06:00Z")).isoformat() == "2026-03-29T07:00:00+02:00"
    )


def test_one_run_covers_the_turns_before_it(workspace):
    job, now = Job(workspace, CRAWL), at("2026-03-02 12:40")
    job.record(at("2026-03-02 12:30"))
    assert job.has_covered(at("2026-03-02 11:00"), now)
    assert not job.has_covered(at("2026-03-02 12:35"), now)


def test_a_clock_set_back_does_not_stop_the_crawl(workspace):
    job, now = Job(workspace, CRAWL), at("2026-03-02 12:00")
    job.record(at("2036-03-02 12:00"))
    assert job.is_overdue(now)
    assert not job.has_covered(now, now)


def test_a_month_is_due_at_the_report_time_of_the_next(workspace):
    job = Job(workspace, "month")
    job.record(at("2025-12-15 10:00"))
    assert job.periods_due(at("2026-03-01 07:59")) == [date(2025, 12, 31), date(2026, 1, 31)]
    assert job.periods_due(at("2026-03-01 08:00"))[-1] == date(2026, 2, 28)


@given(st.lists(st.integers(1, 1000), min_size=1, max_size=6))
def test_every_week_is_due_once_whatever_the_downtime(tmp_path_factory, gaps):
    job, now = Job(Workspace(tmp_path_factory.mktemp("weeks")), "week"), at("2026-03-02 08:00")
    job.record(now)
    sundays = []
    for hours in gaps:
        now += timedelta(hours=hours)
        sundays += job.periods_due(now)
        job.record(now)
    assert sundays == [date(2026, 3, 8) + timedelta(weeks=n) for n in range(sum(gaps) // (7 * 24))]


@pytest.mark.slow
def test_the_morning_report_starts_where_the_last_ended(workspace, stories):
    job = Job(workspace, "day")
    [(first, _)] = write_due(job, at("2026-03-03 08:00"))
    [(second, paths)] = write_due(job, at("2026-03-06 11:00"))
    assert (first.scope.span.start, second.scope.span.start) == (
        at("2026-03-02 08:00"),
        at("2026-03-03 08:00"),
    )
    assert (first.totals.document_count, second.totals.document_count) == (3, 7)
    assert paths[0].exists()
