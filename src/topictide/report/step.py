"""The step that stores the hot list and writes the report."""

from collections import Counter

from topictide.report.store import fingerprint
from topictide.step import Outcome, Run
from topictide.store.database import Store

STAGE = "report"
# Every run writes the one file, so hourly runs pile nothing up.
NAME = "latest"


def write_report(store: Store, run: Run) -> Outcome:
    workspace = run.workspace
    settings = workspace.settings
    path = workspace.reports_folder / f"{NAME}.html"
    state = fingerprint(store, repr((settings.report, settings.timezone)))
    if state == store.progress(STAGE) and path.exists():
        return Outcome(paths=[path])

    from topictide.report.build import build_report
    from topictide.report.writing import record, write_files

    report = build_report(store, settings)
    paths = write_files(store, workspace, report, ["html"], NAME)
    with store.transaction():
        record(store, report, is_scheduled=False)
        # A file under a spare name leaves the usual one stale, so the next run writes again.
        store.advance(STAGE, state if paths == [path] else 0)
    return Outcome(Counter({"hot topics": len(report.hot)}), paths)
