import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topictide.cli import method_options as shared
from topictide.cli.options import current_workspace, workspace_option
from topictide.cli.scope_options import chosen_scope, scope_options
from topictide.errors import InputError

if TYPE_CHECKING:
    from topictide.store.database import Row

log = logging.getLogger(__name__)


@click.command("cluster")
@click.option("--method", "name", **shared.METHOD, required=True, help=f"{shared.NAMES}.")
@shared.knob_options
@scope_options
@shared.output_option("--output", (".csv", ".json"))
@workspace_option
def command(name: str, top: int | None, output: Path | None, **options: Any) -> None:
    """Cluster stored documents by any method, into a file.

    By default it covers the latest period that has documents. The workspace's topics stay as they are.
    """
    from topictide.cli.terminal import print_table
    from topictide.methods.corpus import read_scope
    from topictide.methods.stored import cluster_rows
    from topictide.report.hot_list import masker
    from topictide.report.writing import file_name
    from topictide.store.access import reading

    workspace = current_workspace()
    settings = workspace.settings
    method = shared.chosen_methods([name], settings, {knob: options.pop(knob) for knob in shared.FLAGS})[name]
    with reading(workspace) as store:
        scope = chosen_scope(store, settings, rank_by="heat", **options)
        documents = read_scope(store, scope, shared.MOST_DOCUMENTS + 1)
        if not documents:
            raise InputError("no document is in that period and filter; try --period all")
        shared.check_size(len(documents), "that period", "choose a shorter one, or a --source")
        days = f"from {scope.span.first_day} to {scope.span.last_day}" if scope.span.start else "of all time"
        log.info("Clustering %s documents %s by %s", f"{len(documents):,}", days, name)
        rows = cluster_rows(store, method, documents, masker(settings))
    largest = {row["cluster"]: row for row in reversed(rows)}
    columns = ("cluster", "cluster_size", "cluster_keywords", "title")
    listed = sorted(largest)[: top or settings.report.top]
    print_table(
        ["cluster", "documents", "keywords", "title"], [[largest[n][c] for c in columns] for n in listed]
    )
    click.echo(f"\n{len(rows):,} documents in {len(largest):,} clusters")
    click.echo(_write(output or workspace.reports_folder / f"cluster-{name}-{file_name(scope)}.csv", rows))


# Clusters are listed by size alone.
command.params = [parameter for parameter in command.params if parameter.name != "rank_by"]


def _write(path: Path, rows: "list[Row]") -> Path:
    import csv
    import io

    import msgspec

    from topictide.report.escaping import csv_cell

    if path.suffix.lower() == ".json":
        return shared.write_output(path, msgspec.json.encode(rows).decode())
    text = io.StringIO()
    cells = ([csv_cell(cell) if isinstance(cell, str) else cell for cell in row.values()] for row in rows)
    csv.writer(text).writerows([list(rows[0]), *cells])
    return shared.write_output(path, text.getvalue(), "utf-8-sig")
