import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from topictide.cli.options import workspace_option
from topictide.collect.clean.page import check_selectors
from topictide.collect.files.saved_pages import clean_saved_page
from topictide.collect.isolation import Parsers
from topictide.errors import InputError
from topictide.workers import MOST_WORKERS, map_ahead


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
def extract_command(files: tuple[Path, ...], choices: tuple[str, ...]) -> None:
    """Clean saved pages, and print one JSON line for each.

    Nothing is stored. A page that is not an article gets its line too, with the reason.
    """

    selectors = {field: css for field, _, css in (choice.partition("=") for choice in choices)}
    try:
        check_selectors(selectors)
    except ValueError as error:
        raise InputError(f"--select: {error}") from None

    with closing(Parsers()) as parsers, ThreadPoolExecutor(MOST_WORKERS) as threads:
        clean = partial(clean_saved_page, parsers=parsers, selectors=selectors)
        for page in map_ahead(threads, clean, files, MOST_WORKERS):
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
