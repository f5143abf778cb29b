"""Which addresses belong to a source."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from turbohtml.extract import extract_links

from topictide.collect.web.urls import path_of
from topictide.settings.sources import Source


@dataclass(frozen=True)
class Site:
    """A host with its subdomains, at one port. `www.` makes no difference, and nor does https."""

    url: str

    @cached_property
    def domain(self) -> str:
        host = urlsplit(self.url).hostname or ""
        bare = host.removeprefix("www.")
        return host if bare != host and _is_public_suffix(bare) else bare

    def __contains__(self, url: str) -> bool:
        parts = urlsplit(url)
        return f".{parts.hostname}".endswith(f".{self.domain}") and parts.port == urlsplit(self.url).port


class Scope:
    """A source's site, the part of it that the user named, and the user's patterns."""

    def __init__(self, source: Source, root: str, home: str | None = None) -> None:
        self.source, self.root, self.home = source, root, home or root
        self._named, self._reached = Site(root), Site(self.home)
        self.section = _section(root) and _section(self.home)

    def is_on_site(self, url: str) -> bool:
        return url in self._named or url in self._reached

    def is_in_section(self, url: str) -> bool:
        """For a source such as example.com/sport, whether the address is under /sport."""
        rest = path_of(url).removeprefix(self.section)
        return not self.section or (rest != path_of(url) and rest[:1] in "/?._")

    def is_excluded(self, url: str) -> bool:
        return any(re.search(pattern, url) for pattern in self.source.exclude)

    def is_included(self, url: str) -> bool:
        """Whether an article at this address is wanted. Indexes are read either way."""
        return not self.source.include or any(re.search(pattern, url) for pattern in self.source.include)

    def headers_for(self, url: str) -> dict[str, str]:
        """The user's headers may be credentials: they stay on the named site, and on https if it is."""
        is_downgrade = self.root.startswith("https:") and not url.startswith("https:")
        return self.source.headers if url in self._named and not is_downgrade else {}


def _is_public_suffix(domain: str) -> bool:
    """As gov.cn is, under which every name is another site. turbohtml ships the list, and applies it here."""

    def divides(name: str) -> bool:
        return bool(extract_links(f'<a href="http://a.{name}/">', f"http://b.{name}/", external_only=True))

    return divides(domain) and not divides(f"a.{domain}")


def _section(url: str) -> str:
    folder, _, name = urlsplit(url).path.rpartition("/")
    is_front = re.fullmatch(r"((index|default|home|main)\.\w+)?", name, re.IGNORECASE)
    return folder if is_front else f"{folder}/{name.partition('.')[0]}"
