"""The `topictide` command: its subcommands, its logs and its exit status."""

import io
import pkgutil
import sys
from importlib import import_module

import click

from topictide.cli import commands
from topictide.cli.options import workspace_option
from topictide.errors import TopictideError
from topictide.logs import log_to_terminal, printable


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="topictide")
@workspace_option
def topictide() -> None:
    """Find and follow news topics in Chinese, English and Tibetan."""


for module in pkgutil.iter_modules(commands.__path__):
    topictide.add_command(import_module(f"{commands.__name__}.{module.name}").command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    log_to_terminal()
    try:
        topictide(prog_name="topictide")
    except (TopictideError, OSError) as error:
        click.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(getattr(error, "exit_status", 1))
