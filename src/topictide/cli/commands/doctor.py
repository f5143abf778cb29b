import click

from topictide.cli.options import current_workspace, workspace_option
from topictide.errors import TopictideError
from topictide.services.upkeep import check


@click.command("doctor")
@workspace_option
def command() -> None:
    """Check the workspace, and say what to do about any fault.

    Exits with 1 if it finds one.
    """
    checks = check(current_workspace())
    for each in checks:
        advice = f": {each.faults:,} wrong; {each.remedy}" if each.faults else ""
        click.echo(f"{'FAULT' if advice else 'ok':5}  {each.invariant}{advice}")
    if failed := sum(each.faults > 0 for each in checks):
        raise TopictideError(f"{failed} of {len(checks)} checks failed")
