from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from topictide.cli.options import ID, current_workspace, format_option, workspace_option

if TYPE_CHECKING:
    from topictide.store.database import Store


@click.group("topic")
def command() -> None:
    """Correct topics. Later runs keep the corrections."""


def _apply(correct: Callable[["Store"], int]) -> None:
    from topictide.discover.corrections import read_corrections
    from topictide.logs import printable
    from topictide.services.amending import amending

    with amending(current_workspace()) as store:
        number = correct(store)
        row = read_corrections(store)[number - 1]
    said = printable(f"{row['action']}, topic {row['topic_id']} {row['detail'] or ''}").strip()
    click.echo(f"{'Undid correction' if row['is_undone'] else 'Correction'} {number}: {said}")


@command.command()
@click.argument("topics", metavar="TOPIC TOPIC...", type=ID, nargs=-1, required=True)
@workspace_option
def merge(topics: tuple[int, ...]) -> None:
    """Make several topics one. The largest keeps its id."""
    from topictide.discover import corrections

    if len(topics) < 2:
        raise click.UsageError("name two or more topics")
    _apply(lambda store: corrections.merge(store, topics))


@command.command()
@click.argument("topic", type=ID)
@click.argument("documents", metavar="[DOCUMENT]...", type=ID, nargs=-1)
@click.option("--containing", metavar="PHRASE", help="Take the topic's documents that hold this phrase.")
@workspace_option
def split(topic: int, documents: tuple[int, ...], containing: str | None) -> None:
    """Part some documents from the rest of a topic. The larger part keeps the id."""
    from topictide.discover import corrections
    from topictide.search.phrases import documents_containing

    if not documents and not containing:
        raise click.UsageError("name the documents to take, or use --containing")

    def correct(store: "Store") -> int:
        holders = documents_containing(store, containing).tolist() if containing else []
        return corrections.split(
            store, topic, [*documents, *corrections.members_among(store, topic, holders)]
        )

    _apply(correct)


@command.command()
@click.argument("documents", metavar="DOCUMENT...", type=ID, nargs=-1, required=True)
@click.argument("topic", type=ID)
@workspace_option
def move(documents: tuple[int, ...], topic: int) -> None:
    """Move documents, with their reprints, to a topic."""
    from topictide.discover import corrections

    _apply(lambda store: corrections.move(store, documents, topic))


@command.command()
@click.argument("topic", type=ID)
@click.argument("words", metavar="TITLE", nargs=-1, required=True)
@workspace_option
def rename(topic: int, words: tuple[str, ...]) -> None:
    """Give a topic your own title."""
    from topictide.discover import corrections

    if not (title := " ".join(words).strip()):
        raise click.UsageError("the title is empty; `topic undo` brings back the chosen one")
    _apply(lambda store: corrections.label(store, topic, "rename", title))


@command.command()
@click.argument("topic", type=ID)
@click.option("--off", is_flag=True, help="Rank it again.")
@workspace_option
def mute(topic: int, off: bool) -> None:
    """Keep a topic off the hot list and out of alerts."""
    from topictide.discover import corrections

    _apply(lambda store: corrections.label(store, topic, "unmute" if off else "mute"))


@command.command()
@click.argument("correction", type=ID, required=False)
@workspace_option
def undo(correction: int | None) -> None:
    """Undo a correction, by default the latest."""
    from topictide.discover import corrections

    _apply(lambda store: corrections.undo(store, correction))


@command.command()
@format_option
@workspace_option
def log(output_format: str) -> None:
    """List the corrections."""
    from topictide.cli.prompt import answer
    from topictide.cli.terminal import print_table
    from topictide.discover.corrections import read_corrections
    from topictide.store.access import reading

    if output_format != "table":
        answer(current_workspace(), "from corrections order by correction_id", output_format)
        return
    with reading(current_workspace()) as store:
        rows = read_corrections(store)
    print_table(
        ("Correction", "Made", "Action", "Topic", "Detail"),
        [
            (
                row["correction_id"],
                f"{row['made_at']:%Y-%m-%d %H:%M}",
                row["action"] + " (undone)" * row["is_undone"],
                row["topic_id"],
                row["detail"],
            )
            for row in rows
        ],
    )
