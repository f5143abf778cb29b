"""What runs inside the server's process."""

import gc
import os
import signal
import socket
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from topictide.orchestration.guard import guarded
from topictide.workers import follow_parent

LOG_NAME = "server.log"


def host_server(folder: Path, settings: dict[str, str], listener: socket.socket, owner: Connection) -> None:
    """Serve on the owner's socket, say so when ready, and stop when the owner says so or dies."""
    follow_parent()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Sent to the whole group, it is the owner's to act on.
    os.chdir(folder)
    os.environ.update(settings)
    with Path(LOG_NAME).open("wb") as log:
        for descriptor in (1, 2):
            os.dup2(log.fileno(), descriptor)
    # A database whose first migrations were cut short cannot be finished, and holds nothing yet.
    migrated = Path("migrated")
    if not migrated.exists():
        for part in Path().glob("prefect.db*"):
            part.unlink()

    # Starting makes many lasting objects and little garbage: looking for it would add a fifth to the time.
    gc.disable()
    import uvicorn

    config = uvicorn.Config(
        "prefect.server.api.server:create_app",
        factory=True,
        lifespan="on",
        log_level="warning",
        loop="asyncio:SelectorEventLoop",  # Windows' default loop cannot take over another process's socket.
        timeout_graceful_shutdown=1,
    )
    config.load()
    config.loaded_app = guarded(config.loaded_app)
    server = uvicorn.Server(config)

    def serve() -> None:
        try:
            server.run([listener])
        finally:
            os._exit(0)

    # Off the main thread it leaves Ctrl-C alone, so that the interrupted run can still be recorded.
    serving = threading.Thread(target=serve)
    serving.start()
    while not server.started:
        serving.join(0.02)
    gc.freeze()
    gc.enable()
    migrated.touch()
    owner.send("ready")
    with suppress(EOFError):
        owner.recv()
    server.should_exit = True
    serving.join()
