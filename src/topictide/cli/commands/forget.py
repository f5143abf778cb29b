import sys
from pathlib import PurePath

import click

from topictide.cli.options import ID, current_workspace, workspace_option


@click.command("forget")
@click.argument("documents", metavar="[DOCUMENT]...", type=ID, nargs=-1)
@click.option("--source", metavar="NAME", help="All documents of a source.")
@click.option("--file", metavar="NAME", help="All documents that a file first brought.")
@click.option("--run", "run_id", type=ID, help="All documents that a run first brought.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@workspace_option
def command(
    documents: tuple[int, ...], source: str | None, file: str | None, run_id: int | None, yes: bool
) -> None:
    """Remove documents for good, and recount.

    With several conditions, a document must meet them all. Dated reports already written are not changed.
    """
    from topictide.errors import InputError
    from topictide.services.amending import amending
    from topictide.store.upkeep import forget, select_documents

    if not (documents or source or file or run_id):
        raise click.UsageError("name documents, or one of --source, --file and --run")
    with amending(current_workspace()) as store:
        found = select_documents(
            store, list(documents), source or None, PurePath(file).name if file else None, run_id
        )
        if missing := sorted(set(documents) - set(found)):
            raise InputError(f"document {missing[0]} is not stored, or does not meet the other conditions")
        if not found:
            raise InputError(
                "no stored document matches; the documents view has each one's source and run_id"
            )
        counted = f"{len(found):,} document{'s' * (len(found) > 1)}"
        if not yes and sys.stdin.isatty():
            click.confirm(f"Forget {counted}? This cannot be undone", abort=True, err=True)
        forget(store, found, None if documents or file or run_id else source)
    click.echo(f"Forgot {counted}.")
