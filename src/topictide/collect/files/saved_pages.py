"""Cleaning a saved page in a parsing process, as a crawled one is."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from topictide.collect.clean.page import Page, clean_page
from topictide.collect.decoding import decode
from topictide.collect.files import limits
from topictide.collect.files.opening import open_bytes
from topictide.collect.isolation import Parsers
from topictide.collect.limits import PageError


def clean_saved_page(
    path: Path, parsers: Parsers, now: datetime | None = None, selectors: Mapping[str, str] | None = None
) -> Page:
    """A page that its parser cannot finish is not an article, and says why."""
    try:
        return parsers.call(_clean, path.absolute(), now, selectors)
    except PageError as error:
        return Page(reason=str(error))


def _clean(path: Path, now: datetime | None, selectors: Mapping[str, str] | None) -> Page:
    with open_bytes(path) as file:
        html = file.read(limits.LARGEST_PAGE + 1)
    if len(html) > limits.LARGEST_PAGE:
        return Page(reason="page too large")
    return clean_page(decode(html), now=now, selectors=selectors)
