"""Setting up a source's crawl from its settings and from what earlier runs left."""

import time
import zlib
from collections.abc import Sequence

import msgspec
import turbohtml

from topictide.collect.web.crawl import Crawl
from topictide.collect.web.entries import Entry
from topictide.collect.web.frontier import Frontier, Recall
from topictide.collect.web.order import revisits
from topictide.collect.web.scope import Scope
from topictide.collect.web.traps import Shapes
from topictide.collect.web.urls import normalise_url
from topictide.errors import InputError
from topictide.settings.sources import Source


def root_of(source: Source) -> str:
    """The address at which a source's crawl starts. Raises for settings that cannot work."""
    if "@" in source.location.split("/")[2]:
        raise InputError("a source's address cannot hold a login; put it in the source's headers")
    if (root := normalise_url(source.location)) is None:
        raise InputError(f"{source.location} is not a valid web address")
    for css in source.selectors.values():
        try:
            turbohtml.parse("").select(css)
        except ValueError as error:
            raise InputError(f"{source.location}: {css!r} is not a CSS selector") from error
    return root


def with_settings(source: Source, configured: Sequence[Source]) -> Source:
    """A bare address takes the settings that topictide.toml has for it."""
    if source != Source(source.location):
        return source
    root = normalise_url(source.location)
    match = next((each for each in configured if root and normalise_url(each.location) == root), source)
    return msgspec.structs.replace(match, location=source.location)


def settings_digest(source: Source) -> str:
    """Two fingerprints: of the settings that clean articles, and of those that find them."""
    cleaning = [source.selectors.get(name) for name in ("title", "text", "time")]
    finding = source.include, source.exclude, source.selectors.get("links"), source.link_template
    access = source.depth, source.allow_private, sorted(source.headers)
    return " ".join(f"{zlib.crc32(repr(part).encode()):08x}" for part in (cleaning, (finding, access)))


def start_crawl(
    source: Source,
    timezone: str,
    *,
    home: str | None = None,
    pending: Sequence[Entry] = (),
    indexes: Sequence[Entry] = (),
    shapes: Shapes | None = None,
    recall: Recall = lambda urls: (),
) -> Crawl:
    """With no more than the source and the workspace's zone, this is a first crawl."""
    root, now = root_of(source), time.time()
    scope = Scope(source, root, home)
    first = Entry(root, "source", "source", may_leave=True, may_be_private=True, freshness=now)
    due = [
        entry
        for entry in (*revisits(indexes, now), *pending)
        if entry.url != root and not scope.is_excluded(entry.url)
        if entry.may_leave or scope.is_on_site(entry.url)
    ]
    frontier = Frontier(scope, [next(iter(recall([root])), first), *due], shapes or Shapes(), recall)
    return Crawl(frontier, source.timezone or timezone)
