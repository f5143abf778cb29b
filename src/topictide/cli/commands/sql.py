import click

from topictide.cli.options import current_workspace, format_option, workspace_option


@click.command("sql")
@click.argument("query", required=False)
@format_option
@click.option("--schema", is_flag=True, help="Describe every view and column.")
@click.option("--examples", "lists_examples", is_flag=True, help="List the example queries.")
@workspace_option
def command(query: str | None, output_format: str, schema: bool, lists_examples: bool) -> None:
    """Query the topics with read-only SQL.

    QUERY is SQL, or the name of an example. With none, a prompt opens.
    """
    from topictide.cli import prompt
    from topictide.cli.terminal import print_rows
    from topictide.store.console import examples

    if lists_examples:
        questions = [(name, sql.splitlines()[0].removeprefix("-- ")) for name, sql in examples().items()]
        print_rows(["name", "question"], questions, output_format)
    elif schema:
        prompt.print_schema(current_workspace(), output_format)
    elif query is None:
        prompt.converse(current_workspace(), output_format)
    else:
        prompt.answer(current_workspace(), query, output_format)
