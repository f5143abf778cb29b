"""The parts of a flow run that need Prefect's library, and no server."""

import asyncio
from datetime import datetime
from pkgutil import resolve_name

import pytest

from topictide.orchestration.timetable import CRAWL, Job

pytestmark = pytest.mark.slow


@pytest.fixture
def runs(monkeypatch, tmp_path):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path))
    return resolve_name("topictide.orchestration.runs")


def test_a_source_chosen_in_the_ui_keeps_its_settings(runs, workspace):
    workspace.create()
    workspace.settings_path.write_text('[[sources]]\nlocation = "http://127.0.0.1/news"\nname = "Herald"')
    named, typed = runs.chosen_sources(workspace, ["Herald", " inbox ", ""])
    assert named == workspace.settings.sources[0]
    assert typed.location == str(workspace.folder / "inbox")


def test_a_made_up_name_is_told_from_a_typed_one(runs):
    generate = resolve_name("prefect.utilities.names:generate_slug")
    assert all(runs.is_random_name(generate(2)) for _ in range(200))
    assert not any(map(runs.is_random_name, ["flood-check", "otter", "周一 复查", "brave-otter-2"]))


@pytest.mark.parametrize("cron", ["0 9 */2 * 1", "0 9 * * L5", "0 9 * * 1#2", "30 2 * * *", "0 */7 L * *"])
def test_the_timetable_reads_cron_as_prefect_does(runs, workspace, cron):
    workspace.create()
    workspace.settings_path.write_text(f'timezone = "Europe/Paris"\n[schedule]\ncron = "{cron}"')
    theirs = resolve_name("prefect.server.schemas.schedules:CronSchedule")(cron=cron, timezone="Europe/Paris")
    for start in ("2026-03-20T00:01Z", "2026-10-20T00:01Z"):
        turn = datetime.fromisoformat(start)
        for expected in asyncio.run(theirs.get_dates(12, turn)):
            turn = Job(workspace, CRAWL).next_after(turn)
            assert turn.timestamp() == expected.timestamp()
