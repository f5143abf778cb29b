from pkgutil import resolve_name

import click

from topictide.cli.options import current_workspace, naming, workspace_option
from topictide.demo import sample_sources


@click.command("demo")
@workspace_option
def command() -> None:
    """Crawl a small site of invented news, and print its hot topics.

    The demo has its own workspace, ./topictide-demo unless you name another.
    """
    workspace = current_workspace(default="topictide-demo")
    with sample_sources(workspace) as sources:
        # Loaded by name: a flow run starts its server before anything slow is imported.
        outcome = resolve_name("topictide.orchestration.launch:run_flow")(workspace, sources)
    resolve_name("topictide.cli.summary:print_run")(workspace, outcome)
    option = naming(workspace)
    click.echo(f"\nTo read one topic here: topictide show 1{option}")
    click.echo(f"To see this run in the Prefect UI: topictide serve{option}")
    click.echo(f"To explore the topics in your browser: topictide ui{option}")
