import click

from topictide.cli.options import current_workspace, nested_format_option, workspace_option


@click.command("search")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1, 1_000_000), default=10, show_default=True, help="Of each kind."
)
@nested_format_option
@workspace_option
def command(words: tuple[str, ...], limit: int, output_format: str) -> None:
    """Find topics and documents by their words.

    A document must hold every word. Double quotes inside TEXT ask for an exact phrase.
    """
    from topictide.cli.terminal import print_json, print_table
    from topictide.describe.headlines import headline
    from topictide.search.ranking import search
    from topictide.store.access import reading
    from topictide.text.step import stored_recipe

    workspace = current_workspace()
    with reading(workspace) as store:
        count, documents, topics = search(store, stored_recipe(store, workspace), " ".join(words), limit)
    for document in documents:
        document["title"] = headline(document["title"] or "", document.pop("text") or "")
    if output_format == "json":
        print_json({"matches": count, "topics": topics, "documents": documents})
        return
    click.echo(f"{count:,} matching document{'s' * (count != 1)}")
    if count:
        click.echo()
        print_table(
            ["Topic", "Matches", "Documents", "Title"],
            [(row["topic_id"], row["matches"], row["document_count"], row["title"]) for row in topics],
        )
        click.echo()
        print_table(
            ["Document", "Topic", "Day", "Title"],
            [(row["document_id"], row["topic_id"], row["day"], row["title"]) for row in documents],
        )
