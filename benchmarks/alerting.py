"""The topic alerts that a week of the stream raises, with the clock set to its time. Nothing is sent.

The stream names no sources, so its articles are dealt among twenty. That makes every new topic spread, which
is the worst case for the number of alerts.
"""

import argparse
import tempfile
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

from year import read_rows, write_rows

from topictide.alert.delivery import Composer
from topictide.alert.step import raise_alerts
from topictide.alert.store import read_waiting
from topictide.pipeline import perform, run_pipeline
from topictide.settings.sources import Source
from topictide.step import Outcome, Run, Step
from topictide.store.access import open_store
from topictide.workspace import Workspace

FIRST_DAY = datetime(2023, 8, 2)
DAYS = 7
HOURS_BETWEEN_RUNS = 1
SOURCES = 20


def replay(shared: Path, scratch: Path) -> None:
    stream = read_rows(shared / "streams" / "zh-stream.jsonl.gz")
    rows = [row | {"source": f"site {place % SOURCES}"} for place, row in enumerate(stream)]
    workspace = Workspace(scratch / "alerting")
    workspace.create()
    workspace.settings_path.write_text('[[alerts.channels]]\ntype = "webhook"\nurl_env = "UNUSED"\n')
    since, counts = "", Counter()
    for hours in range(0, 24 * DAYS + 1, HOURS_BETWEEN_RUNS):
        now = FIRST_DAY + timedelta(hours=hours)
        batch = [row for row in rows if since <= row["published"] < now.isoformat()]
        since = now.isoformat()
        if batch:
            lines = run_at(workspace, write_rows(scratch / "batch.jsonl", batch), now)
            counts[f"{now - timedelta(minutes=1):%a %d %b}" if hours else "the archive"] += len(lines)
            for line in lines:
                print(f"{now:%d %H:%M} {line}", flush=True)
    print(*(f"{day}: {count} alerts" for day, count in counts.items()), sep="\n")


def run_at(workspace: Workspace, path: Path, now: datetime) -> list[str]:
    settings, lines = workspace.settings, []

    def take(step: Step, run: Run) -> Outcome:
        if step.name == "alert":
            with open_store(workspace) as store:
                raise_alerts(store, settings, run.run_id, now.replace(tzinfo=settings.zone))
                composer = Composer(store, settings)
                for row in read_waiting(store, "webhook"):
                    if row["run_id"] == run.run_id and (alert := composer.compose(row)):
                        lines.append(f"{alert.label} · {alert.head.text} · {alert.head.note}")
        return Outcome() if step.name in ("alert", "report") else perform(step, run)

    run_pipeline(workspace, [Source(str(path))], perform=take, publish=lambda _: None)
    return lines


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, nargs="?", default=Path("../shared"))
    with tempfile.TemporaryDirectory() as folder:
        replay(parser.parse_args().shared, Path(folder))
