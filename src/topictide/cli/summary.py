"""What a finished run prints."""

from topictide.cli.options import naming
from topictide.cli.pages import print_latest
from topictide.step import Outcome
from topictide.workspace import Workspace


def print_run(workspace: Workspace, outcome: Outcome) -> None:
    counts = ", ".join(
        f"{outcome.counts[name]:,} {name}" for name in ("new", "updated", "unchanged", "rejected")
    )
    print(f"Documents: {counts}")
    if outcome.counts["rejected"]:
        print(f'For the reasons: topictide sql "from rejects order by run_id desc"{naming(workspace)}')
    print()
    print_latest(workspace, outcome.report)
    print()
    for path in outcome.paths:
        print(f"Report: {path}")
