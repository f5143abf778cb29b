"""A requests session that connects only to given addresses, and gives up on a response that drips."""

import http.client
import io
import socket
import time
from collections.abc import Mapping
from typing import Any

import requests
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from topictide.collect.web import limits
from topictide.collect.web.guard import Destination
from topictide.collect.web.urls import host_of


class _TimedReader(io.RawIOBase):
    """A socket's timeout bounds each read. This bounds their sum, the headers' included."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream = stream
        self._deadline = time.monotonic() + limits.RESPONSE_SECONDS

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if time.monotonic() > self._deadline:
            raise TimeoutError
        return self._stream.readinto1(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _TimedResponse(http.client.HTTPResponse):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fp = io.BufferedReader(_TimedReader(self.fp))


class _Connection(HTTPConnection):
    response_class = _TimedResponse

    def __init__(self, *arguments: Any, addresses: tuple[str, ...], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._addresses = addresses

    def _new_conn(self) -> socket.socket:
        if self.proxy:
            return super()._new_conn()
        failure = OSError("no address")
        for address in self._addresses:
            try:
                return create_connection((address, self.port), self.timeout, None, self.socket_options)
            except OSError as error:
                failure = error
        raise failure


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Adapter(requests.adapters.HTTPAdapter):
    def __init__(self, destinations: Mapping[str, Destination]) -> None:
        super().__init__()
        self._destinations = destinations

    def get_connection_with_tls_context(self, request: Any, *arguments: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(request, *arguments, **options)
        # A SOCKS proxy's pool has a class of its own, and keeps it.
        if ours := {HTTPConnection: _Connection, HTTPSConnection: _SecureConnection}.get(pool.ConnectionCls):
            pool.ConnectionCls = ours
            pool.conn_kw["addresses"] = self._destinations[host_of(request.url)].addresses
        return pool


class Session(requests.Session):
    def __init__(self, destinations: Mapping[str, Destination]) -> None:
        super().__init__()
        self.auth = lambda request: request  # Otherwise requests would send the logins in ~/.netrc.
        for scheme in ("http://", "https://"):
            self.mount(scheme, _Adapter(destinations))

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Even when told not to follow a redirect, requests would read its whole body."""
