import click

from topictide.cli.options import current_workspace, workspace_option

REMEDIES = {
    "run": "`topictide run` finishes the work",
    "rebuild": "make a backup, then `topictide rebuild`",
    "restore": "restore a backup",
}


@click.command("doctor")
@workspace_option
def command() -> None:
    """Check the workspace, and say what to do about any fault.

    Exits with 1 if it finds one.
    """
    from topictide.errors import TopictideError
    from topictide.store.access import is_published, open_store, prepare_store, require_store
    from topictide.store.upkeep import find_faults

    workspace = current_workspace()
    require_store(workspace)
    with workspace.lock():
        prepare_store(workspace)
        with open_store(workspace) as store:
            checks = find_faults(store)
        checks.append(
            {
                "invariant": "topics.duckdb is up to date",
                "faults": int(not is_published(workspace)),
                "remedy": "run",
            }
        )
    for check in checks:
        advice = f": {check['faults']:,} wrong; {REMEDIES[check['remedy']]}" if check["faults"] else ""
        click.echo(f"{'FAULT' if advice else 'ok':5}  {check['invariant']}{advice}")
    if failed := sum(check["faults"] > 0 for check in checks):
        raise TopictideError(f"{failed} of {len(checks)} checks failed")
