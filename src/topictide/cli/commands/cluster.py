import csv
import io
from pathlib import Path
from typing import Any

import click
import msgspec

from topictide.cli import method_options as shared
from topictide.cli.options import current_workspace, workspace_option
from topictide.cli.scope_options import filter_options, matching_option, top_option
from topictide.cli.terminal import print_table
from topictide.report.choice import Choice, resolve
from topictide.report.escaping import csv_cell
from topictide.report.writing import file_name
from topictide.services.clustering import cluster_documents
from topictide.services.evaluation import FLAGS, chosen_methods
from topictide.store.access import reading
from topictide.store.database import Row


@click.command("cluster")
@click.option("--method", "name", **shared.METHOD, required=True, help=f"{shared.NAMES}.")
@shared.parameter_options
@filter_options
@matching_option
@top_option
@shared.output_option("--output", (".csv", ".json"))
@workspace_option
def command(name: str, choice: Choice, output: Path | None, **options: Any) -> None:
    """Cluster stored documents by any method, into a file.

    By default it covers the latest period that has documents. The workspace's topics stay as they are.
    """
    workspace = current_workspace()
    settings = workspace.settings
    method = chosen_methods([name], settings, {parameter: options.pop(parameter) for parameter in FLAGS})[
        name
    ]
    with reading(workspace) as store:
        scope = resolve(store, workspace, choice)
    rows = cluster_documents(workspace, method, scope)
    largest = {row["cluster"]: row for row in reversed(rows)}
    columns = ("cluster", "cluster_size", "cluster_keywords", "title")
    listed = sorted(largest)[: choice.top or settings.report.top]
    print_table(
        ["cluster", "documents", "keywords", "title"], [[largest[n][c] for c in columns] for n in listed]
    )
    click.echo(f"\n{len(rows):,} documents in {len(largest):,} clusters")
    click.echo(_write(output or workspace.reports_folder / f"cluster-{name}-{file_name(scope)}.csv", rows))


def _write(path: Path, rows: list[Row]) -> Path:

    if path.suffix.lower() == ".json":
        return shared.write_output(path, msgspec.json.encode(rows).decode())
    text = io.StringIO()
    cells = ([csv_cell(cell) if isinstance(cell, str) else cell for cell in row.values()] for row in rows)
    csv.writer(text).writerows([list(rows[0]), *cells])
    return shared.write_output(path, text.getvalue(), "utf-8-sig")
