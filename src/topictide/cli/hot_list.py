"""The hot list in a terminal."""

from topictide.cli.options import naming
from topictide.cli.terminal import print_table, printable
from topictide.report.hot_list import build_hot_list
from topictide.report.model import FOLDED_SHOWN, Report
from topictide.report.wording import Wording
from topictide.store.access import reading
from topictide.workspace import Workspace


def print_latest(workspace: Workspace) -> None:
    """The hot list of the latest period that has documents, from the published copy."""
    with reading(workspace) as store:
        report = build_hot_list(store, workspace.settings)
    print_hot_list(report)
    if report.is_sparse and report.has_past:
        command = printable(f"topictide topics --period all{naming(workspace)}")
        print(f"\nThis period has few documents. To rank them all: {command}")


def print_hot_list(report: Report) -> None:
    say, totals = Wording(report, "en"), report.totals
    counts = [say.count("documents", totals.document_count), say.count("topics", totals.topic_count)]
    print(printable(f"{say('hot')}, {say.heading}: {', '.join(counts + say.conditions)}"))
    measures = ["heat", *(m for m in say.measures if m != "dislikes" or m == report.scope.rank_by)]
    if report.hot:
        has_change = any(map(say.change, report.hot))
        print()
        print_table(
            ["Rank", *[""] * has_change, "Id", *map(say, measures), "Title"],
            (
                [topic.rank, *[say.change(topic)] * has_change, topic.topic_id]
                + [say.figure(topic, measure) for measure in measures]
                + ["↳ " * (topic is not leader) + topic.full_title]
                for leader, related in report.groups
                for topic in (leader, *related[:FOLDED_SHOWN])
            ),
        )
        if any(abs(topic.heat * totals.document_count - topic.attention) > 0.01 for topic in report.hot):
            print(f"\n{say('about_heat')}")
    if report.apart:
        print()
        print_table(
            [say("apart"), "Id", "Heat", "Documents", "Title"],
            ([t.set_apart, t.topic_id, say.figure(t, "heat"), t.attention, t.title] for t in report.apart),
        )
