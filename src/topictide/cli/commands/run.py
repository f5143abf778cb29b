from pathlib import Path

import click

from topictide.cli.options import column_option, current_workspace, date_order_option, workspace_option


@click.command("run")
@click.argument("locations", metavar="[SOURCE]...", nargs=-1)
@click.option("--direct", is_flag=True, help="Take the same steps with no Prefect server.")
@column_option
@click.option("--keep", metavar="NAME", multiple=True, help="Store an extra column, such as a district.")
@date_order_option
@click.option("--timezone", metavar="ZONE", help="The zone of times that state none.")
@click.option("--source-name", "name", metavar="NAME", help="The source of documents that name none.")
@workspace_option
def command(locations: tuple[str, ...], direct: bool, **options: object) -> None:
    """Collect, tokenise, discover, track and report.

    A SOURCE is the URL of a site, feed or sitemap, or a file or a folder.
    With none, the sources in topictide.toml are used.
    """
    import msgspec

    from topictide.cli.summary import print_run
    from topictide.errors import InputError
    from topictide.settings.sources import Source

    workspace = current_workspace()
    if not locations and any(options.values()):
        raise InputError("those options describe a SOURCE; name one, or set them in topictide.toml")
    if not workspace.settings.sources and not locations and not workspace.store_path.exists():
        raise InputError("nothing to collect; name a URL, file or folder, or use `topictide sources add URL`")
    try:
        sources = [msgspec.convert({"location": _located(place), **options}, Source) for place in locations]
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from error
    if direct:
        from topictide.pipeline import run_pipeline

        outcome = run_pipeline(workspace, sources)
    else:
        from topictide.orchestration.launch import run_flow

        outcome = run_flow(workspace, sources)
    print_run(workspace, outcome)


def _located(place: str) -> str:
    """A URL as it is, a path made absolute. A mistyped path is caught before any server starts."""
    from topictide.errors import InputError
    from topictide.settings.sources import Source

    if Source(place).is_web:
        return place
    path = Path(place).expanduser()
    if not place or not path.exists():
        raise InputError(f"{place}: no such file or folder (a site's address starts with https://)")
    return str(path.absolute())
