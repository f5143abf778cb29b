"""The `topictide` command: its subcommands, its logs and its exit status."""

import gc
import io
import pkgutil
import re
import sys
from importlib import import_module
from pathlib import Path

import click

from topictide.cli import commands
from topictide.cli.options import workspace_option
from topictide.errors import InputError, TopictideError
from topictide.logs import log_to_terminal, printable
from topictide.workers import collect_garbage_seldom

# How Python keeps the bytes of an argument that it cannot decode.
NOT_TEXT = re.compile("[\ud800-\udfff]")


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
    collect_garbage_seldom()
    try:
        if any(NOT_TEXT.search(word) and not Path(word).exists() for word in sys.argv[1:]):
            raise InputError("an argument is not UTF-8 text; check the terminal's encoding")
        topictide(prog_name="topictide")
    except (TopictideError, OSError) as error:
        click.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(getattr(error, "exit_status", 1))
    finally:
        gc.freeze()  # Or exit spends a third of a second looking for garbage among numba's objects.
