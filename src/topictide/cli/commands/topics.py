import click

from topictide.cli.options import current_workspace, format_option, workspace_option
from topictide.cli.pages import print_hot_list
from topictide.cli.scope_options import explain_empty, scope_options
from topictide.cli.terminal import print_rows
from topictide.report.records import HEADER, as_cells, flat_rows
from topictide.services import reports


@click.command("topics")
@scope_options
@format_option
@workspace_option
def command(choice: reports.Choice, output_format: str) -> None:
    """Print the hot list.

    By default it covers the latest period that has enough documents to rank. Muted and routine topics,
    and those almost all from one sender, have no rank and follow the others.
    """
    report = reports.hot_list(current_workspace(), choice)
    explain_empty(report)
    if output_format == "table":
        print_hot_list(report, choice.language or "en")
    else:
        rows = flat_rows(report)
        print_rows(HEADER, as_cells(rows) if output_format == "csv" else rows, output_format)
