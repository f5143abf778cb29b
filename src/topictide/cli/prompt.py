"""Answering SQL, one query or many."""

import sys
from contextlib import suppress
from itertools import groupby

from topictide.cli.terminal import print_rows, print_table, printable
from topictide.errors import InputError
from topictide.store.access import reading
from topictide.store.console import examples, read_schema, run_query
from topictide.workspace import Workspace


def answer(workspace: Workspace, query: str, output_format: str) -> None:
    with reading(workspace) as store:
        header, rows = run_query(store, examples().get(query.strip().rstrip(";"), query))
    print_rows(header, rows, output_format)


def converse(workspace: Workspace, output_format: str) -> None:
    """Each query opens the published copy anew, so it sees the runs that finished meanwhile."""
    if not sys.stdin.isatty():
        answer(workspace, sys.stdin.buffer.read().decode("utf-8-sig", "replace"), output_format)
        return
    with suppress(ImportError):
        import readline  # noqa: F401 (gives input() editing and history)
    print("End a query with ; and leave with exit.", file=sys.stderr)
    lines: list[str] = []
    while True:
        try:
            lines.append(input("...> " if lines else "sql> ").rstrip())
            if lines[0].strip(" ;.") in ("exit", "quit"):
                return
            if lines[-1].endswith(";"):
                answer(workspace, "\n".join(lines), output_format)
            elif any(lines):
                continue
        except EOFError:
            return
        except KeyboardInterrupt:
            print()
        except InputError as error:
            print(f"Error: {printable(str(error))}", file=sys.stderr)
        lines.clear()


def print_schema(workspace: Workspace, output_format: str) -> None:
    with reading(workspace) as store:
        columns = read_schema(store)
    if output_format != "table":
        print_rows(list(columns[0]), [tuple(column.values()) for column in columns], output_format)
        return
    for (view, comment), rows in groupby(columns, lambda row: (row["view_name"], row["view_comment"])):
        print(f"{view}: {comment}")
        print_table(["column", "type", "meaning"], [tuple(row.values())[2:] for row in rows])
        print()
