from typing import Any

import click

from topictide.cli.options import current_workspace, workspace_option
from topictide.cli.scope_options import chosen_scope, explain_empty, scope_options, with_report_settings


@click.command("report")
@scope_options
@click.option(
    "--format",
    "formats",
    type=click.Choice(["html", "md", "xlsx", "csv", "json"]),
    multiple=True,
    help="What to write; repeatable.  [default: html]",
)
@click.option(
    "--language", type=click.Choice(["zh", "en"]), help="The report's own words.  [default: the documents']"
)
@workspace_option
def command(formats: tuple[str, ...], top: int | None, language: str | None, **options: Any) -> None:
    """Write a report, and print its path.

    By default it covers the latest period that has documents. Phone and identity numbers are masked.
    """
    from topictide.report.build import build_report
    from topictide.report.writing import write_files
    from topictide.store.access import reading

    workspace = current_workspace()
    settings = with_report_settings(workspace.settings, top=top, language=language)
    with reading(workspace) as store:
        report = build_report(store, settings, chosen_scope(store, settings, **options))
        explain_empty(store, report)
        for path in write_files(store, workspace, report, formats or settings.report.formats):
            click.echo(path)
