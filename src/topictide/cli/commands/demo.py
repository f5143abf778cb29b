import click

from topictide.cli.options import current_workspace, naming, workspace_option


@click.command("demo")
@workspace_option
def command() -> None:
    """Crawl a small site of invented news, and print its hot topics.

    The demo has its own workspace, ./topictide-demo unless you name another.
    """
    from topictide.cli.summary import print_run
    from topictide.demo import sample_sources
    from topictide.orchestration.launch import run_flow

    workspace = current_workspace(default="topictide-demo")
    with sample_sources(workspace) as sources:
        print_run(workspace, run_flow(workspace, sources))
    option = naming(workspace)
    click.echo(f"\nTo explore these topics: topictide show 1{option}")
    click.echo(f"To see this run in the Prefect UI, and open the articles: topictide serve{option}")
