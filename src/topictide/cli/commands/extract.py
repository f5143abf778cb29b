import json
from pathlib import Path

import click

from topictide.cli.options import workspace_option


@click.command("extract")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@workspace_option
def command(files: tuple[Path, ...]) -> None:
    """Clean saved pages, and print one JSON line for each.

    Nothing is stored.
    """
    from topictide.collect.clean.page import clean_page
    from topictide.collect.decoding import decode

    for path in files:
        page = clean_page(decode(path.read_bytes()))
        line = {
            "title": page.title,
            "published_at": page.published.isoformat() if page.published else None,
            "keywords": page.keywords,
            "description": page.description,
            "text": page.text,
            "is_article": page.is_article,
            "reason": page.reason,
        }
        click.echo(json.dumps(line, ensure_ascii=False))
