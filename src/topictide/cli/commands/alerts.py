import click

from topictide.alert.channels import DeliveryError, connect
from topictide.alert.message import Alert, MessageLine
from topictide.alert.store import list_deliveries
from topictide.cli.options import ID, current_workspace, format_option, workspace_option
from topictide.cli.terminal import print_rows
from topictide.errors import InputError, TopictideError
from topictide.logs import printable
from topictide.report.masking import mask
from topictide.store.access import newest_copy, reading

COLUMNS = ("alert_id", "raised_at", "kind", "subject", "channel", "state", "attempts", "error")


@click.group("alerts", invoke_without_command=True)
@click.option("--limit", type=ID, default=30, show_default=True, help="How many deliveries to show.")
@format_option
@workspace_option
@click.pass_context
def alerts_command(context: click.Context, limit: int, output_format: str) -> None:
    """Show the latest alerts and whether each channel got them, or test the channels.

    The same facts are in the views `alerts` and `deliveries`.
    """
    if context.invoked_subcommand:
        return

    workspace, rows = current_workspace(), []
    if newest_copy(workspace).exists():
        with reading(workspace) as store:
            rows = list_deliveries(store, limit)
    settings = workspace.settings.alerts
    for row in rows:
        if settings.mask and row["subject"]:
            row["subject"] = mask(row["subject"])
        if output_format == "table":
            row["raised_at"] = f"{row['raised_at']:%Y-%m-%d %H:%M}"
    if rows or output_format != "table":
        print_rows(COLUMNS, ([row[name] for name in COLUMNS] for row in rows), output_format)
    else:
        advice = "." if settings.channels else "; add an [[alerts.channels]] table to topictide.toml."
        click.echo(f"No alerts yet{advice}", err=True)


@alerts_command.command("test")
@click.argument("names", metavar="[CHANNEL]...", nargs=-1)
@workspace_option
def test(names: tuple[str, ...]) -> None:
    """Send a test message to each channel, or to those named."""

    workspace = current_workspace()
    channels = {channel.label: channel for channel in workspace.settings.alerts.channels}
    if not channels:
        raise InputError(f"no channel is set; add an [[alerts.channels]] table to {workspace.settings_path}")
    if unknown := [name for name in names if name not in channels]:
        raise InputError(f"no channel is called {unknown[0]!r}; there are: {', '.join(channels)}")
    failed = []
    for name in names or channels:
        try:
            connect(channels[name]).send(
                [
                    Alert(
                        0, "test", "Test 测试", MessageLine("Alerts reach this channel. 此渠道可以收到提醒。")
                    )
                ]
            )
            click.echo(f"{printable(name)}: sent")
        except DeliveryError as error:
            click.echo(f"{printable(name)}: {error}")
            failed.append(name)
    if failed:
        raise TopictideError(f"the test message did not reach {', '.join(failed)}")
