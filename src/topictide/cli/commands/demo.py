import click

from topictide.cli.options import current_workspace, workspace_option


@click.command("demo")
@click.option("--serve", is_flag=True, help="Then keep the sample site and the Prefect UI up until Ctrl-C.")
@workspace_option
def command(serve: bool) -> None:
    """Crawl a small site of invented news, and print its hot topics.

    The demo has its own workspace, ./topictide-demo unless you name another.
    """
    from topictide.cli.summary import print_run
    from topictide.demo import sample_sources
    from topictide.flows.launch import run_flow, serve_flows

    workspace = current_workspace(default="topictide-demo")
    with sample_sources(workspace) as sources:
        print_run(workspace, run_flow(workspace, sources))
        if serve:
            serve_flows(workspace)
        else:
            click.echo(f'This run in the Prefect UI: topictide serve --workspace "{workspace.folder}"')
