"""The server's process, as its owner sees it."""

import logging
import multiprocessing
import socket
import threading
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path

from topictide.errors import TopictideError
from topictide.orchestration.host import LOG_NAME, host_server

log = logging.getLogger(__name__)

# A start takes seconds; this leaves room for a slow disk on a busy machine.
START_SECONDS = 300
STOP_SECONDS = 10


class ServerProcess:
    """Starts at once, and again if it dies. The socket stays the owner's, so requests wait meanwhile."""

    def __init__(self, folder: Path, settings: dict[str, str], secret: str, listener: socket.socket) -> None:
        self._folder, self._settings, self._secret, self._listener = folder, settings, secret, listener
        self._changing = threading.Lock()
        self._stopping = False
        self._ready = False
        self._settled = threading.Event()
        self._spawn()
        threading.Thread(target=self._supervise, daemon=True).start()

    @property
    def is_starting(self) -> bool:
        return not self._settled.is_set()

    def wait_until_ready(self) -> None:
        self._settled.wait(START_SECONDS)
        if not self._ready:
            raise TopictideError(
                f"the Prefect server did not start; see {self._folder / LOG_NAME}. "
                "Deleting that folder loses only the UI's history, and `run --direct` needs no server"
            )

    def stop(self, *, at_once: bool) -> None:
        """End the process. `at_once` skips its services' shutdown; SQLite keeps all that was committed."""
        with self._changing:
            self._stopping = True
        try:
            if self._ready and not at_once:
                with suppress(OSError):
                    self._pipe.send("stop")
                wait([self._process.sentinel], STOP_SECONDS)
        finally:
            self._process.kill()
            self._process.join()

    def _spawn(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, other_end = context.Pipe()
        arguments = (self._folder, self._settings, self._secret, self._listener, other_end)
        self._process = context.Process(target=host_server, args=arguments, daemon=True)
        self._process.start()
        other_end.close()

    def _supervise(self) -> None:
        with suppress(EOFError, OSError):
            while self._pipe.recv():
                self._ready = True
                self._settled.set()
                wait([self._process.sentinel])
                with self._changing:
                    if self._stopping:
                        return
                    log.warning("The Prefect server stopped; starting it again")
                    self._ready = False
                    self._settled.clear()
                    self._spawn()
        # It died while starting, and would again. Refuse requests rather than keep them waiting.
        self._listener.close()
        self._settled.set()
