import click

from topictide.cli.options import current_workspace, workspace_option


@click.command("rebuild")
@workspace_option
def command() -> None:
    """Find the topics again, after a change of settings or words.

    Topics keep their ids wherever they correspond, and corrections stand. If it is cut short, the
    next run finishes it.
    """
    from topictide.discover.store import live_topics, unsettle
    from topictide.services.amending import amending
    from topictide.store.access import reading
    from topictide.text.store import clear_tokens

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
