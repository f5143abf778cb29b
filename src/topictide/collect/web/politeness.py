"""One request at a time to each host, with a pause after it that grows when the host is in trouble."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from topictide.collect.web.entries import DAY
from topictide.collect.web.limits import PageError
from topictide.collect.web.robots import Robots
from topictide.collect.web.urls import host_of, is_loopback, origin_of
from topictide.settings.sources import Source

DEFAULT_DELAY = 1.0
# A longer Retry-After, or a longer Crawl-delay, is kept by leaving the host to a later run.
LONGEST_RETRY_WAIT = 30.0
LONGEST_DELAY_WAIT = 300.0
LONGEST_PAUSE = DAY
# A server that fails this many pages in a row, or for this long, is left alone for the rest of the run.
MOST_STRIKES = 10
LONGEST_FAILING = 60.0


def delay_for(source: Source, url: str) -> float:
    if source.delay is not None:
        return source.delay
    return 0.0 if is_loopback(host_of(url)) else DEFAULT_DELAY


def lane_of(source: Source, url: str) -> str:
    """What shares one pace: a host, whatever the port. Undelayed servers on loopback have one each."""
    host = host_of(url)
    return origin_of(url) if is_loopback(host) and not source.delay else host


@dataclass
class Pace:
    """One lane's turn-taking."""

    stop: threading.Event
    ready: float = 0.0  # By the monotonic clock.
    lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def wait(self) -> float:
        return max(self.ready - time.monotonic(), 0.0)

    def pause(self, seconds: float) -> None:
        self.ready = max(self.ready, time.monotonic() + min(seconds, LONGEST_PAUSE))

    @contextmanager
    def turn(self, delay: float) -> Iterator[None]:
        with self.lock:
            patience = max(LONGEST_RETRY_WAIT, min(delay, LONGEST_DELAY_WAIT))
            if self.wait > patience or self.stop.wait(self.wait):
                raise PageError(f"the site asked for a pause, of which {self.wait:.0f} s remain", "paused")
            try:
                yield
            except PageError as error:
                self.pause(error.retry_after)
                raise
            finally:
                self.pause(delay)


@dataclass
class Server:
    """What a run has learnt of one origin."""

    robots: Robots | PageError | None = None
    strikes: int = 0
    failing_since: float = 0.0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def rules(self, fetch: Callable[[], Robots]) -> Robots:
        with self.lock:
            if self.robots is None:
                try:
                    self.robots = fetch()
                except PageError as error:
                    self.robots = error
        if isinstance(self.robots, PageError):
            raise PageError(str(self.robots), self.robots.trouble)
        return self.robots

    def note(self, began: float, *, has_failed: bool) -> None:
        if has_failed and not self.strikes:
            self.failing_since = began
        self.strikes = self.strikes + 1 if has_failed else 0

    @property
    def is_down(self) -> bool:
        is_lasting = self.strikes > 1 and time.monotonic() - self.failing_since > LONGEST_FAILING
        return isinstance(self.robots, PageError) or self.strikes >= MOST_STRIKES or is_lasting


class Hosts:
    """Shared by a process's threads, so that a redirect into another thread's host waits its turn."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self._paces: dict[str, Pace] = {}
        self._servers: dict[str, Server] = {}

    def pace(self, source: Source, url: str) -> Pace:
        return self._paces.setdefault(lane_of(source, url), Pace(self.stop))

    def server(self, url: str) -> Server:
        return self._servers.setdefault(origin_of(url), Server())
