"""The next page of a list, and the other parts of an article that is split."""

import re

from topictide.collect.web.links import Anchor
from topictide.collect.web.urls import normalise_url, origin_of

NEXT = re.compile(
    r"\W*(下一?[页頁]|[后後]一?[页頁]|next(\s*page)?|older(\s*(posts|entries|stories))?|ཤོག་(ངོས|ལྷེ)་(རྗེས|འོག)་མ|རྗེས་མ)\W*"
    r"|[>›»→]",
    re.IGNORECASE,
)
NUMBER = re.compile(r"\W*(?:第|page)?\s*([0-9]{1,4})\s*[页頁]?\W*", re.IGNORECASE)
JUMP = re.compile(r"\W*([尾末][页頁]|最[后後]一[页頁]|last(\s*page)?)\W*|>>|»»", re.IGNORECASE)
PREVIOUS = re.compile(r"\W*(上一?[页頁]|prev\w* page)\W*", re.IGNORECASE)
PAGING = re.compile("|".join(label.pattern for label in (NEXT, PREVIOUS, NUMBER)), re.IGNORECASE)
PAGE_PARAMETER = re.compile(r"(?<=[?&])(?:page|p|pn|pg|page_?(?:no|num|index))=([0-9]{1,2})(?:&|$)", re.I)
PAGE_SUFFIX = re.compile(r"(?:[_-]p?|/(?:page/)?)([0-9]{1,2})(?=(?:\.\w+|/)?(?:\?|$))")
# The pagers that most Chinese government sites write by script. With a box to draw in, pages count from 1.
PAGER_CALL = re.compile(
    r"createPageHTML\((?P<box>[a-z][\w-]{0,40},)?(?P<count>\d{1,5}),(?P<page>\d{1,5}),(?P<name>\w+),(?P<end>\w+)"
)
PAGER_VARIABLE = re.compile(r"(currentPage|countPage)=(\d{1,5})")
NUMBERED_INDEX = re.compile(r"/(?:(?P<name>[a-z]+)(?:_\d+)?\.(?P<end>s?html?))?$")


def next_page(anchors: list[Anchor], url: str, number: int) -> str | None:
    """The page after page `number`: by its label, or else by its number."""
    others = [anchor for anchor in anchors if anchor.url != url]
    named = (anchor.url for anchor in others if anchor.is_next or NEXT.fullmatch(anchor.label))
    numbered = (anchor.url for anchor in others if _number(anchor) == number + 1)
    return next(named, None) or next(numbered, None)


def scripted_next_page(script: str, url: str) -> str | None:
    """The next page of a list whose script numbers them index.html, index_1.html and so on."""
    script = re.sub(r"""[\s"']+""", "", script)
    if named := PAGER_CALL.search(script):
        page, last = int(named["page"]), int(named["count"]) - (not named["box"])
    else:
        values = dict(PAGER_VARIABLE.findall(script))
        page, last = int(values.get("currentPage", 0)), int(values.get("countPage", 0)) - 1
        named = NUMBERED_INDEX.search(url)
    if not named or page >= last:
        return None
    return normalise_url(f"{named['name'] or 'index'}_{page + 1}.{named['end'] or 'html'}", url)


def is_pager(anchor: Anchor) -> bool:
    """Whether it is one of a pager's links to some page far or near."""
    return _number(anchor) is not None or bool(JUMP.fullmatch(anchor.label))


def next_part(anchors: list[Anchor], first: str, url: str, number: int) -> str | None:
    """As `next_page`, among the addresses that continue the article at `first`: not the next article."""
    paging = (anchor for anchor in anchors if anchor.is_next or PAGING.fullmatch(anchor.label))
    return next_page([anchor for anchor in paging if continues(anchor.url, first)], url, number)


def first_part(anchors: list[Anchor], url: str) -> str | None:
    """If this page is a later part of an article, the address of the article."""
    back = (anchor for anchor in anchors if _number(anchor) == 1 or PREVIOUS.fullmatch(anchor.label))
    earlier = [anchor.url for anchor in back if continues(url, anchor.url)]
    return min(earlier, key=lambda url: _split(url)[1], default=None)


def continues(url: str, first: str) -> bool:
    """Whether the address is the first one with a page number added, or raised."""
    (stem, number), (first_stem, first_number) = _split(url), _split(first)
    return (
        origin_of(url) == origin_of(first)
        and number >= 0
        and (stem == _bare(first) or (stem == first_stem and number > first_number))
    )


def _split(url: str) -> tuple[str, int]:
    match = PAGE_PARAMETER.search(url) or PAGE_SUFFIX.search(url)
    return (_bare(url[: match.start()] + url[match.end() :]), int(match[1])) if match else (_bare(url), -1)


def _bare(url: str) -> str:
    return url.rstrip("?&/")


def _number(anchor: Anchor) -> int | None:
    match = NUMBER.fullmatch(anchor.label)
    return int(match[1]) if match else None
