import click

from topictide.cli.options import current_workspace, workspace_option
from topictide.services.amending import rebuild


@click.command("rebuild")
@workspace_option
def command() -> None:
    """Find the topics again, after a change of settings or words.

    Topics keep their ids wherever they correspond, and corrections stand. If it is cut short, the
    next run finishes it.
    """
    topics = rebuild(current_workspace())
    click.echo(
        f"Rebuilt {topics.kept + topics.new:,} topics: {topics.kept:,} kept their ids, "
        f"{topics.new:,} new, {topics.merged:,} merged into others."
    )
