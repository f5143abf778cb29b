import signal
import threading
import time
import webbrowser
from contextlib import suppress

import click

from topictide.cli.options import current_workspace, workspace_option
from topictide.demo import sample_site_if_demo
from topictide.web.server import USUAL_PORT, serving


@click.command("ui")
@click.option("--port", type=click.IntRange(0, 65535), help=f"[default: {USUAL_PORT}, or any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@workspace_option
def command(port: int | None, no_browser: bool) -> None:
    """Open the web app.

    It prints a link that signs your browser in, and goes on until Ctrl-C. It runs no schedule; `serve` does.
    """
    workspace = current_workspace()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), sample_site_if_demo(workspace), serving(workspace, port) as link:
        click.echo(link)
        click.echo(f"Serving {workspace.folder}. Ctrl-C stops it", err=True)
        if not no_browser:
            # With some browsers, the call lasts until their window is closed.
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        while True:
            time.sleep(3600)
