import click

from topictide.cli.options import current_workspace, workspace_option


@click.command("init")
@workspace_option
def command() -> None:
    """Write a commented topictide.toml.

    One that exists is left alone.
    """
    workspace = current_workspace()
    if workspace.settings_path.exists():
        click.echo("The settings file exists already, and is unchanged.", err=True)
    workspace.create()
    click.echo(workspace.settings_path)
