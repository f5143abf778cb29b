import sys
from contextlib import suppress
from itertools import groupby

import click

from topictide.cli.options import current_workspace, format_option, workspace_option
from topictide.cli.terminal import print_rows, print_table
from topictide.errors import InputError
from topictide.logs import printable
from topictide.services.sql import examples, read_schema, run_sql
from topictide.workspace import Workspace

with suppress(ImportError):
    import readline  # noqa: F401 (gives input() editing and history)


@click.command("sql")
@click.argument("query", required=False)
@format_option
@click.option("--schema", is_flag=True, help="Describe every view and column.")
@click.option("--examples", "lists_examples", is_flag=True, help="List the example queries.")
@workspace_option
def sql_command(query: str | None, output_format: str, schema: bool, lists_examples: bool) -> None:
    """Query the topics with read-only SQL.

    QUERY is SQL, or the name of an example. With none, a prompt opens.
    """
    if lists_examples:
        questions = [(name, sql.splitlines()[0].removeprefix("-- ")) for name, sql in examples().items()]
        print_rows(["name", "question"], questions, output_format)
    elif schema:
        _print_schema(current_workspace(), output_format)
    elif query is None and sys.stdin.isatty():
        _prompt(current_workspace(), output_format)
    else:
        sql = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if query is None else query
        print_rows(*run_sql(current_workspace(), sql), output_format)


def _prompt(workspace: Workspace, output_format: str) -> None:
    """Each query opens the published copy anew, so it sees the runs that finished meanwhile."""
    print("End a query with ; and leave with exit.", file=sys.stderr)
    lines: list[str] = []
    while True:
        try:
            lines.append(input("...> " if lines else "sql> ").rstrip())
            if lines[0].strip(" ;.") in ("exit", "quit"):
                return
            if lines[-1].endswith(";"):
                print_rows(*run_sql(workspace, "\n".join(lines)), output_format)
            elif any(lines):
                continue
        except EOFError:
            return
        except KeyboardInterrupt:
            print()
        except InputError as error:
            print(f"Error: {printable(str(error))}", file=sys.stderr)
        lines.clear()


def _print_schema(workspace: Workspace, output_format: str) -> None:
    columns = read_schema(workspace)
    if output_format != "table":
        print_rows(list(columns[0]), [tuple(column.values()) for column in columns], output_format)
        return
    for (view, comment), rows in groupby(columns, lambda row: (row["view_name"], row["view_comment"])):
        print(f"{view}: {comment}")
        print_table(["column", "type", "meaning"], [tuple(row.values())[2:] for row in rows])
        print()
