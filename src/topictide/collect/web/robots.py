"""robots.txt, by RFC 9309."""

import math
from collections.abc import Callable

from protego import Protego

from topictide.collect.web.fetch import ROBOT_NAME, Response
from topictide.collect.web.limits import MOST_REDIRECTS, PageError
from topictide.collect.web.urls import normalise_url

# The RFC has a crawler read at least this much.
ROBOTS_BYTES = 512 * 1024


class Robots:
    def __init__(self, body: bytes = b"") -> None:
        self._rules = Protego.parse(body.decode("utf-8-sig", errors="replace"))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, ROBOT_NAME)

    @property
    def delay(self) -> float:
        delay = self._rules.crawl_delay(ROBOT_NAME) or 0.0
        return delay if math.isfinite(delay) else 0.0

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps)


def fetch_robots(origin: str, get: Callable[[str], Response]) -> Robots:
    """A file that is missing allows everything. One that cannot be reached allows nothing, and raises."""
    url: str | None = f"{origin}/robots.txt"
    for _ in range(MOST_REDIRECTS + 1):
        if url is None:
            break
        try:
            response = get(url)
        except PageError as error:
            if error.trouble in ("missing", "refused"):
                break
            if str(error).startswith("HTTP"):
                raise PageError(f"robots.txt answered {error}, which forbids crawling", "down") from None
            raise
        if response.location is None:
            return Robots(response.body or b"")
        url = normalise_url(response.location, url)
    return Robots()
