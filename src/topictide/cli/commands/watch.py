import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topictide.cli.options import ID, current_workspace, format_option, workspace_option

if TYPE_CHECKING:
    from topictide.documents import Document
    from topictide.store.database import Store
    from topictide.track.requests import Request

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

replace_option = click.option(
    "--replace", is_flag=True, help="Replace a watch of the same name, with its matches and marks."
)


@click.group("watch")
def command() -> None:
    """Follow a story, a topic or keywords."""


@command.command(context_settings={"allow_extra_args": True})
@click.argument("name")
@click.option("--document", "documents", type=ID, multiple=True, metavar="ID", help="A stored sample story.")
@click.option("--id", "samples", multiple=True, metavar="ID", help="The same, by the id in its file.")
@click.option("--file", "files", type=FILE, multiple=True, help="A saved page, a text or a table of samples.")
@click.option("--url", "urls", multiple=True, metavar="URL", help="A sample story to fetch.")
@click.option("--text", "texts", multiple=True, help="A pasted sample story; - reads standard input.")
@click.option("--topic", type=ID, metavar="ID", help="A discovered topic, followed through merges.")
@click.option("--keyword", "keywords", multiple=True, help="A match holds at least one of these.")
@click.option("--require", "required", multiple=True, help="A match holds all of these.")
@click.option("--exclude", "excluded", multiple=True, help="A match holds none of these.")
@replace_option
@workspace_option
def add(
    files: Sequence[Path], urls: Sequence[str], texts: Sequence[str], replace: bool, **asked: Any
) -> None:
    """Add a watch, and match it against the stored documents.

    Give sample stories, a topic or keywords. All options but --topic can be repeated.
    """
    from topictide.collect.decoding import decode
    from topictide.track.requests import LONGEST_TEXT, Request
    from topictide.track.samples import fetch_sample, read_samples

    if extra := click.get_current_context().args:
        raise click.UsageError(
            f"say what {extra[0]!r} is: put --keyword, --text, --document or --topic before it"
        )
    settings = current_workspace().settings
    pasted = tuple(
        decode(sys.stdin.buffer.read(4 * LONGEST_TEXT + 4)) if text == "-" else text for text in texts
    )
    request = Request(texts=pasted, **asked)
    request.kind(len(files) + len(urls))  # A mistake is told before anything is fetched.
    outside = [document for path in files for document in read_samples(path, settings)]
    _add([request], [*outside, *(fetch_sample(url, settings) for url in urls)], replace)


@command.command("import")
@click.argument("file", type=FILE)
@replace_option
@workspace_option
def import_(file: Path, replace: bool) -> None:
    """Add watches from JSON lines, all or none.

    A line is {"name": "...", "samples": [ids from the documents' files]}. It may also have documents,
    texts, topic, keywords, required and excluded, which are as in `watch add`.
    """
    from topictide.track.requests import read_requests

    _add(read_requests(file), [], replace)


@command.command("list")
@format_option
@workspace_option
def list_(output_format: str) -> None:
    """List the watches."""
    from topictide.cli.terminal import print_rows
    from topictide.services.sql import run_sql
    from topictide.store.database import query

    every_column = "from watches order by watch"
    sql = query("watches/list") if output_format == "table" else every_column
    print_rows(*run_sql(current_workspace(), sql), output_format)


@command.command()
@click.argument("name")
@click.option(
    "--order",
    type=click.Choice(["latest", "best", "weakest"]),
    default="latest",
    show_default=True,
    help="Which come first.",
)
@click.option("--limit", type=click.IntRange(1, 100_000), default=20, show_default=True, help="How many.")
@format_option
@workspace_option
def show(name: str, order: str, limit: int, output_format: str) -> None:
    """Show a watch's matches, and the terms that made them match."""
    from topictide.cli.terminal import print_rows
    from topictide.describe.headlines import headline
    from topictide.store.access import reading
    from topictide.track.explaining import explained_matches

    is_table = output_format == "table"
    header = ["document_id", "day", "score", "title", "terms"]
    header += [] if is_table else ["topic_id", "url", "is_confirmed"]
    with reading(current_workspace()) as store:
        rows = explained_matches(store, name, order, limit)
        if is_table:
            _print_counts(store, [name])
    for row in rows:
        row["title"] = headline(row["title"], row["text"])
        row["terms"] = row["terms"] if output_format == "json" else ", ".join(row["terms"])
    if rows or not is_table:
        names = [name.removesuffix("_id").capitalize() for name in header] if is_table else header
        print_rows(names, [[row[column] for column in header] for row in rows], output_format)


@command.command()
@click.argument("name")
@click.argument("verdict", type=click.Choice(["right", "wrong", "clear"]))
@click.argument("documents", metavar="DOCUMENT...", type=ID, nargs=-1, required=True)
@workspace_option
def mark(name: str, verdict: str, documents: tuple[int, ...]) -> None:
    """Say that documents are, or are not, what a watch is about.

    A watch made from samples learns from it at once. `clear` takes a mark back.
    """
    from topictide.services.amending import amending
    from topictide.track.editing import mark_documents

    with amending(current_workspace()) as store:
        mark_documents(store, name, documents, {"right": True, "wrong": False}.get(verdict))
        _print_counts(store, [name])


@command.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@workspace_option
def remove(names: tuple[str, ...]) -> None:
    """Remove watches, with their matches and marks."""
    from topictide.logs import printable
    from topictide.services.amending import amending
    from topictide.track.editing import remove_watches

    with amending(current_workspace()) as store:
        remove_watches(store, names)
    click.echo(printable(f"Removed {', '.join(names)}"))


def _add(requests: Sequence["Request"], outside: Sequence["Document"], replace: bool) -> None:
    from topictide.services.amending import amending
    from topictide.store.access import writing
    from topictide.track.editing import add_watches

    workspace = current_workspace()
    # A watch can be set up before the first run, when there is no report to refresh.
    with (amending if workspace.published_path.exists() else writing)(workspace) as store:
        add_watches(store, workspace, requests, outside=outside, replace=replace)
        _print_counts(store, [request.name for request in requests])


def _print_counts(store: "Store", names: Sequence[str]) -> None:
    from topictide.logs import printable
    from topictide.track.store import match_counts

    counts = match_counts(store)
    for name in names:
        click.echo(printable(f"{name}: {counts[name]:,} match{'es' * (counts[name] != 1)}"))
