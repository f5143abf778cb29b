from typing import TYPE_CHECKING, TextIO

import click

from topictide.cli.options import current_workspace, workspace_option

if TYPE_CHECKING:
    from topictide.settings.sources import Source
    from topictide.store.database import Row
    from topictide.workspace import Workspace


@click.group("sources", invoke_without_command=True)
@workspace_option
@click.pass_context
def command(context: click.Context) -> None:
    """Show each site's health, or add, check or remove one.

    The same figures are in the view `sources`.
    """
    if context.invoked_subcommand:
        return
    from topictide.cli.terminal import print_table
    from topictide.collect.web.urls import normalise_url

    workspace = current_workspace()
    crawled = _crawled(workspace)
    rows = [
        [
            *(row[name] for name in ("source", "state", "document_count", "waiting_count")),
            *(row[name] and f"{row[name]:%Y-%m-%d %H:%M}" for name in ("last_article_at", "last_crawled_at")),
            row["detail"],
        ]
        for row in crawled
    ]
    seen = {normalise_url(row["location"]) for row in crawled}
    for source in workspace.settings.sources:
        if source.is_web and normalise_url(source.location) not in seen:
            rows.append([source.site_name, "new", 0, 0, None, None, "not crawled yet"])
    if rows:
        print_table(
            ("Source", "State", "Documents", "Waiting", "Last article", "Last crawled", "Detail"), rows
        )
    else:
        click.echo("No sites yet; add some with `topictide sources add URL`.", err=True)


@command.command("add")
@click.argument("urls", nargs=-1)
@click.option(
    "--from",
    "listing",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="A file of addresses, one a line; - for standard input.",
)
@workspace_option
def add(urls: tuple[str, ...], listing: TextIO | None) -> None:
    """Add sites, feeds, sitemaps or JSON lists to topictide.toml.

    Nothing is fetched until the next run. One that is there already is left alone.
    """
    from topictide.collect.web.urls import normalise_url
    from topictide.settings.editing import append_sources

    lines = [line.strip() for line in (*urls, *(listing or ()))]
    sources = [_source(line) for line in lines if line and not line.startswith("#")]
    if not sources:
        raise click.UsageError("give addresses, or a file of them with --from")
    workspace = current_workspace()
    workspace.create()
    present = {normalise_url(source.location) for source in workspace.settings.sources}
    new = {
        url: source.location for source in sources if (url := normalise_url(source.location)) not in present
    }
    append_sources(workspace.settings_path, list(new.values()))
    click.echo(f"Added {len(new)} to {workspace.settings_path}; {len(sources) - len(new)} already there.")


@command.command("remove")
@click.argument("names", metavar="SITE...", nargs=-1, required=True)
@workspace_option
def remove(names: tuple[str, ...]) -> None:
    """Stop crawling sites, and stop reporting their health.

    Give each one's address, or the name that `sources` shows. Its documents stay until you `forget` them.
    """
    from topictide.collect.web.source_health import delete_sites
    from topictide.collect.web.urls import normalise_url
    from topictide.errors import InputError
    from topictide.services.amending import amending
    from topictide.settings.editing import delete_sources

    workspace = current_workspace()
    configured = {place: each for place, each in enumerate(workspace.settings.sources) if each.is_web}
    crawled = _crawled(workspace)
    sites = [(each.site_name, each.location) for each in configured.values()]
    sites += [(row["source"], row["location"]) for row in crawled]
    gone = set()
    for name in names:
        url = normalise_url(_address(name))
        if not (
            found := [
                at for called, at in sites if name in (called, at) or (url and url == normalise_url(at))
            ]
        ):
            raise InputError(f"no site is named {name!r}; `topictide sources` lists them")
        gone |= {normalise_url(at) or at for at in found}
    locations = [at for _, at in sites if (normalise_url(at) or at) in gone]
    delete_sources(
        workspace.settings_path, [place for place, each in configured.items() if each.location in locations]
    )
    if any(row["location"] in locations for row in crawled):
        with amending(workspace) as store, store.transaction():
            delete_sites(store, locations)
    click.echo(f"Removed {len(gone)} site{'s' * (len(gone) > 1)}; no document was removed.")


@command.command("check")
@click.argument("url")
@click.option("--pages", type=click.IntRange(1), default=15, show_default=True, help="The most to fetch.")
@workspace_option
def check(url: str, pages: int) -> None:
    """Preview what a source would give, storing nothing.

    If it is in topictide.toml, its settings there are used.
    """
    from topictide.cli.source_preview import print_preview
    from topictide.collect.web.preview import preview
    from topictide.collect.web.start import with_settings

    settings = current_workspace().settings
    source = with_settings(_source(url), settings.sources)
    print_preview(preview(source, settings.timezone, pages), settings.zone)


def _crawled(workspace: "Workspace") -> list["Row"]:
    from topictide.collect.web.source_health import list_sources
    from topictide.store.access import newest_copy, reading

    if not newest_copy(workspace).exists():
        return []
    with reading(workspace) as store:
        return list_sources(store)


def _address(text: str) -> str:
    return text if "://" in text else f"https://{text}"


def _source(address: str) -> "Source":
    from topictide.collect.web.start import root_of
    from topictide.errors import InputError
    from topictide.settings.sources import Source

    if "://" not in address and _is_path(address):
        raise InputError(
            f"{address} looks like a file or folder: `topictide run` imports those, and `sources add --from` "
            "reads a list of addresses. If it is a site, start it with https://"
        )
    source = Source(_address(address))
    root_of(source)
    return source


def _is_path(text: str) -> bool:
    from pathlib import Path

    from topictide.collect.files.formats import named_format

    host = text.partition("/")[0]
    is_host = host == "localhost" or ":" in host or "." in host.strip(".")
    # .md is also Moldova's domain.
    return (
        Path(text).is_file() or not is_host or (bool(named_format(Path(host))) and not host.endswith(".md"))
    )
