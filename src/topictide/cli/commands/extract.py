import json
from pathlib import Path

import click

from topictide.cli.options import workspace_option


@click.command("extract")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "--select",
    "choices",
    multiple=True,
    metavar="FIELD=CSS",
    help="Try a CSS selector for title, text or time.",
)
@workspace_option
def command(files: tuple[Path, ...], choices: tuple[str, ...]) -> None:
    """Clean saved pages, and print one JSON line for each.

    Nothing is stored. A page that is not an article gets its line too, with the reason.
    """
    from topictide.collect.clean.page import MAX_CHARACTERS, Page, check_selectors, clean_page
    from topictide.collect.decoding import decode
    from topictide.errors import InputError

    selectors = {field: css for field, _, css in (choice.partition("=") for choice in choices)}
    try:
        check_selectors(selectors)
    except ValueError as error:
        raise InputError(f"--select: {error}") from None

    for path in files:
        if path.stat().st_size > MAX_CHARACTERS:
            page = Page(reason="page too large")
        else:
            page = clean_page(decode(path.read_bytes()), selectors=selectors)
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
