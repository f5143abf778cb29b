import click

from topictide.cli.options import current_workspace, workspace_option


@click.command("rebuild")
@workspace_option
def command() -> None:
    """Find the topics again, after a change of settings or words.

    Topics keep their ids wherever they correspond, and corrections stand. If it is cut short, the
    next run finishes it.
    """
    from topictide.steps.amend import amending
    from topictide.store.access import reading
    from topictide.store.tokens import clear_tokens
    from topictide.store.topics import live_topics, unsettle

    workspace = current_workspace()
    with amending(workspace) as store, store.transaction():
        before = live_topics(store)
        clear_tokens(store)
        unsettle(store)
    with reading(workspace) as store:
        after = live_topics(store)
    click.echo(
        f"Rebuilt {len(after):,} topics: {len(before & after):,} kept their ids, "
        f"{len(after - before):,} new, {len(before - after):,} merged into others."
    )
