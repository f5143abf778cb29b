"""Talking to a service in bounded time, with errors that cannot hold its address."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

import msgspec
import requests

# The longest that one message may take. A dead channel costs each run this much.
SEND_SECONDS = 15.0
LARGEST_ANSWER = 1 << 16


class DeliveryError(Exception):
    """A message was not accepted. The text is ours, as a library's or a service's may quote the address."""

    def __init__(self, reason: str, *, is_refusal: bool = False) -> None:
        super().__init__(reason)
        # The service said no, perhaps to this message alone.
        self.is_refusal = is_refusal


class ThrottledError(DeliveryError):
    """The service asks for a slower pace, and has nothing against the message."""


def silence_libraries() -> None:
    """Drop the logs of apprise and urllib3, which quote addresses with their tokens."""
    for name in ("apprise", "urllib3"):
        logger = logging.getLogger(name)
        logger.handlers = [logging.NullHandler()]
        logger.propagate = False


def attempt(send: Callable[[], None]) -> None:
    """Send in a thread, as a socket's timeout bounds neither a name lookup nor an answer that drips."""
    timeout = DeliveryError(f"no answer in {SEND_SECONDS:g} seconds")
    failures = []

    def work() -> None:
        try:
            send()
        except DeliveryError as error:
            failures.append(error)
        except requests.Timeout:
            failures.append(timeout)
        except Exception as error:
            failures.append(DeliveryError(f"cannot be reached ({type(error).__name__}); check its address"))

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(SEND_SECONDS)
    if thread.is_alive():
        raise timeout
    if failures:
        raise failures[0]


def post(
    url: str, body: bytes, query: dict[str, str] | None = None, headers: dict[str, str] | None = None
) -> dict:
    """Post JSON, and give the answer if it is an object. A redirect would turn the POST into an empty GET."""
    headers = {"Content-Type": "application/json; charset=utf-8", **(headers or {})}
    with requests.post(
        url, body, params=query, headers=headers, timeout=SEND_SECONDS, allow_redirects=False, stream=True
    ) as response:
        status = response.status_code
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            raise ThrottledError(f"throttled with HTTP {status}")
        if not 200 <= status < 300:
            raise DeliveryError(f"answered HTTP {status}", is_refusal=400 <= status < 500)
        with suppress(ValueError, msgspec.DecodeError):
            return msgspec.json.decode(response.raw.read(LARGEST_ANSWER, decode_content=True), type=dict)
        return {}
