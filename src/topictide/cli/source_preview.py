"""Printing what `sources check` found."""

from datetime import tzinfo

import click

from topictide.cli.terminal import print_table, printable
from topictide.collect.web.preview import Preview
from topictide.documents import Document
from topictide.errors import TopictideError


def print_preview(preview: Preview, zone: tzinfo) -> None:
    """Raises, after printing, unless the source is healthy."""
    health, findings = preview.health, preview.findings
    entries, documents = findings.entries.values(), findings.backlog + findings.news
    waiting = sum(entry.state == "waiting" for entry in entries)
    click.echo(
        printable(f"{health.name}: {health.state}; {len(documents)} articles read, {waiting} pages to go")
    )
    for entry in entries:
        if entry.role in ("feed", "sitemap", "index") and entry.state == "done" and entry.listing:
            click.echo(f"  {entry.role}: {entry.url}")
    if documents:
        click.echo()
        rows = [(_time(each, zone), each.title, len(each.text), each.url) for each in documents]
        print_table(("Published", "Title", "Characters", "Address"), rows)
    if findings.rejects:
        click.echo()
        print_table(("Not stored", "Why"), [(reject.place, reject.reason) for reject in findings.rejects])
    if health.state != "ok":
        raise TopictideError(f"{health.name}: {health.detail}")


def _time(document: Document, zone: tzinfo) -> str:
    if document.published_at is None:
        return "undated"
    if document.has_time:
        return f"{document.published_at.astimezone(zone):%Y-%m-%d %H:%M}"
    return f"{document.published_at:%Y-%m-%d}"
