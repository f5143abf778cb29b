from typing import Any

import click

from topictide.cli.options import current_workspace, format_option, workspace_option
from topictide.cli.scope_options import chosen_scope, explain_empty, scope_options, with_report_settings


@click.command("topics")
@scope_options
@format_option
@workspace_option
def command(output_format: str, top: int | None, **options: Any) -> None:
    """Print the hot list.

    By default it covers the latest period that has documents. Muted and routine topics, and those
    almost all from one sender, have no rank and follow the others.
    """
    from topictide.cli.hot_list import print_hot_list
    from topictide.cli.terminal import print_rows
    from topictide.report.hot_list import build_hot_list
    from topictide.report.records import HEADER, csv_rows, flat_rows
    from topictide.store.access import reading

    workspace = current_workspace()
    settings = with_report_settings(workspace.settings, top=top)
    with reading(workspace) as store:
        report = build_hot_list(store, settings, chosen_scope(store, settings, **options))
        explain_empty(store, report)
    if output_format == "table":
        print_hot_list(report)
    else:
        print_rows(HEADER, csv_rows(report) if output_format == "csv" else flat_rows(report), output_format)
