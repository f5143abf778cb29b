from pkgutil import resolve_name

import click

from topictide.cli.options import column_option, current_workspace, date_order_option, workspace_option
from topictide.services.collecting import sources_from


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
    workspace = current_workspace()
    sources = sources_from(workspace, locations, **options)
    # Loaded by name: a flow run starts its server before anything slow is imported.
    run = "topictide.pipeline:run_pipeline" if direct else "topictide.orchestration.launch:run_flow"
    outcome = resolve_name(run)(workspace, sources)
    resolve_name("topictide.cli.summary:print_run")(workspace, outcome)
