"""Fetching as a guest should: within robots.txt, in turn, with few retries."""

import time

from topictide.collect.web.fetch import Client, Response
from topictide.collect.web.limits import PageError
from topictide.collect.web.politeness import LONGEST_RETRY_WAIT, Hosts, delay_for
from topictide.collect.web.robots import ROBOTS_BYTES, Robots, fetch_robots
from topictide.collect.web.scope import Scope
from topictide.collect.web.urls import origin_of

# The waits before the second and third tries, unless Retry-After or the delay is longer.
RETRY_WAITS = (0.5, 1.5)
FORBIDDEN = "robots.txt forbids it"


class PoliteClient:
    def __init__(self, scope: Scope, hosts: Hosts, client: Client) -> None:
        self.scope, self.hosts, self.client = scope, hosts, client

    def check(self, url: str, may_be_private: bool) -> bool:
        """Refuse a private address unless it is allowed. Tell whether what it leads to may be private."""
        return self.client.check(url, may_be_private or self.scope.source.allow_private)

    def get(self, url: str, may_be_private: bool, conditions: dict[str, str]) -> Response:
        """Fetch an address that has passed `check`."""
        robots = self.robots(url, may_be_private)
        if not robots.allows(url):
            raise PageError(FORBIDDEN, "refused")
        return self._retrying(url, max(delay_for(self.scope.source, url), robots.delay), conditions)

    def robots(self, url: str, may_be_private: bool) -> Robots:
        def get(hop: str) -> Response:
            nonlocal may_be_private
            may_be_private = self.check(hop, may_be_private)
            return self._retrying(hop, delay_for(self.scope.source, hop), {}, ROBOTS_BYTES)

        def fetch() -> Robots:
            robots = fetch_robots(origin_of(url), get)
            # In full, a very long delay would leave every run with robots.txt and nothing else.
            self.hosts.pace(self.scope.source, url).pause(min(robots.delay, LONGEST_RETRY_WAIT))
            return robots

        return self.hosts.server(url).rules(fetch)

    def _retrying(
        self, url: str, delay: float, conditions: dict[str, str], most_bytes: int | None = None
    ) -> Response:
        server, pace = self.hosts.server(url), self.hosts.pace(self.scope.source, url)
        headers = self.scope.headers_for(url) | conditions
        waits = [] if server.strikes else list(RETRY_WAITS)
        began = time.monotonic()
        while True:
            try:
                with pace.turn(delay):
                    response = self.client.get(url, headers, most_bytes=most_bytes)
            except PageError as error:
                if error.trouble != "busy" or not waits or error.retry_after > LONGEST_RETRY_WAIT:
                    server.note(began, has_failed=error.trouble in ("busy", "down"))
                    raise
                pace.pause(waits.pop(0))
            else:
                server.note(began, has_failed=False)
                return response
