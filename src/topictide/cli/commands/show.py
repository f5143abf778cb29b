from collections.abc import Sequence
from typing import Any

import click

from topictide.cli.options import ID, current_workspace, nested_format_option, workspace_option


@click.command("show")
@click.argument("topic_id", metavar="ID", type=ID)
@click.option(
    "--documents",
    "document_limit",
    type=click.IntRange(0, 1_000_000),
    default=10,
    show_default=True,
    help="How many of its latest documents to list.",
)
@nested_format_option
@workspace_option
def command(topic_id: int, document_limit: int, output_format: str) -> None:
    """Show one topic, with its timeline.

    Also its summary, keywords, names, threads, related topics and latest documents.
    The id of a merged topic leads to the topic that now holds it.
    """
    from topictide.cli.terminal import print_json
    from topictide.describe.topic_details import read_topic
    from topictide.discover.corrections import live_topic
    from topictide.store.access import reading

    with reading(current_workspace()) as store:
        topic = read_topic(store, live_topic(store, topic_id), document_limit)
    if topic["topic_id"] != topic_id:
        click.echo(f"Topic {topic_id} is now part of topic {topic['topic_id']}.", err=True)
    if output_format == "json":
        print_json(topic)
    else:
        _print_description(topic)
        _print_lists(topic)


def _print_description(topic: dict[str, Any]) -> None:
    from topictide.logs import printable

    count = topic["document_count"]
    days = dict.fromkeys(f"{topic[end]:%Y-%m-%d}" for end in ("first_at", "last_at") if topic[end])
    facts = [f"{count:,} document{'s' * (count != 1)}", " to ".join(days) or "undated"]
    facts += [state for state in ("routine", "muted") if topic[f"is_{state}"]]
    lines = [f"Topic {topic['topic_id']}: {topic['title'] or '(untitled)'}", ", ".join(facts)]
    if topic["summary"]:
        lines += ["", topic["summary"]]
    named = [name for name in ("keywords", "people", "places", "organisations") if topic[name]]
    if named:
        lines += ["", *(f"{name.capitalize() + ':':<15}{', '.join(topic[name])}" for name in named)]
    print("\n".join(map(printable, lines)))


def _print_lists(topic: dict[str, Any]) -> None:
    threads = [(row["rank"], row["document_count"], row["title"]) for row in topic["threads"]]
    _print_list(("Rank", "Documents", "Thread"), threads)
    days = [(row["day"], row["document_count"], row["headline"]) for row in topic["timeline"]]
    _print_list(("Day", "Documents", "Timeline"), days)
    related = [
        (row["topic_id"], row["document_count"], f"{row['similarity']:.2f}", row["title"])
        for row in topic["related"]
    ]
    _print_list(("Topic", "Documents", "Similarity", "Related topic"), related)
    documents = [
        (row["document_id"], _when(row), row["source"], _headline(row)) for row in topic["documents"]
    ]
    _print_list(("Document", "Published", "Source", "Latest documents"), documents)


def _print_list(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from topictide.cli.terminal import print_table

    if rows:
        print()
        print_table(header, rows)


def _when(document: dict[str, Any]) -> str:
    published = document["published_at"]
    return f"{published:%Y-%m-%d{' %H:%M' * document['has_time']}}" if published else ""


def _headline(document: dict[str, Any]) -> str:
    return document["headline"] + (" (reprint)" if document["duplicate_of"] else "")
