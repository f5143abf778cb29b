"""Addresses: one spelling for each, and what can be told from one without fetching it."""

import ipaddress
import re
from datetime import UTC, datetime
from urllib.parse import unquote, urljoin, urlsplit

from urllib3.util import parse_url

LONGEST_URL = 2000
DEFAULT_PORTS = {"http": 80, "https": 443}
# Only names that never choose the content. `cid`, `ref`, `source` and `from` sometimes do.
TRACKING = re.compile(
    r"(utm_\w+|(fb|g|d|y|ms|tt|tw)cl(id|kid)|[gw]braid|igshid|mc_[ce]id|_ga|_gl|_hs\w+|mkt_tok|spm|scm|spm_id_from"
    r"|at_(medium|campaign)|ns_(mchannel|source|campaign)|wt[._]mc\w*|ocid|cmpid|ncid|smid|xtor|ref_src"
    r"|share_(token|source|medium)|isappinstalled|wxshare_count|tt_from|phpsessid|jsessionid)(=.*)?"
    r"|from=(timeline|singlemessage|groupmessage|rss)|(ref|source)=(rss|feed)",
    re.IGNORECASE,
)
SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
# Letters, digits and `-._~`. requests unescapes them, so robots.txt must be asked about the result.
NEEDLESS_ESCAPE = re.compile(r"%(2[DE]|3\d|[46][1-9A-F]|[57][\dA]|5F|7E)")
SURROUNDING_SPACE = "".join(map(chr, range(33))) + "\u00a0\u3000"
DAY = re.compile(r"(?<!\d)((?:19|20)\d\d)[-/_]?(0[1-9]|1[0-2])[-/_]?(0[1-9]|[12]\d|3[01])")
LONG_ID = re.compile(r"\d{5}|(?=[a-z]{0,15}\d)[a-z\d]{16}", re.IGNORECASE)
LIST_NAME = re.compile(r"(index|list|node|default)(?![a-z])|.*[?&](page|cat\w*|tag)=", re.IGNORECASE)


def normalise_url(link: str, base: str = "") -> str | None:
    """The absolute address without its fragment or tracking, or None if it is not one to fetch."""
    link = re.sub(r"[\t\r\n]", "", link.strip(SURROUNDING_SPACE)).partition("#")[0]
    if len(link) > LONGEST_URL:
        return None
    path, mark, query = link.partition("?")
    try:
        # The parser that requests uses, so that the host that is checked is the one that is contacted.
        url = parse_url(urljoin(base, path.replace("\\", "/") + mark + query))
        url = parse_url(NEEDLESS_ESCAPE.sub(lambda match: unquote(match[0]), url.url))
        if url.scheme not in DEFAULT_PORTS or not url.host or url.auth is not None or url.port == 0:
            return None
        host = url.host.rstrip(".")
        port = "" if url.port in (None, DEFAULT_PORTS[url.scheme]) else f":{url.port}"
        path = SESSION_IN_PATH.sub("", url.path or "/")
        query = "&".join(
            part for part in (url.query or "").split("&") if part and not TRACKING.fullmatch(part)
        )
        whole = f"{url.scheme}://{host}{port}{path}{'?' if query else ''}{query}"
        is_usable = re.fullmatch(r"[\w.-]+|\[[\da-f:.]+\]", host, re.ASCII) and host_of(whole)
    except ValueError:
        return None
    return whole if is_usable and len(whole) <= LONGEST_URL else None


def origin_of(url: str) -> str:
    """The scheme, host and port of a normalised address."""
    return url[: url.index("/", len("https://"))]


def path_of(url: str) -> str:
    """The path and query of a normalised address."""
    return url[len(origin_of(url)) :]


def as_on_page(url: str, page: str) -> str:
    """A link to the page's own host, respelt with the page's `www.` or none, and its https if it has it.

    Sites keep old spellings in their links, each of which would make a second document of an article.
    """
    (scheme, host), (page_scheme, page_host) = (origin_of(each).split("://") for each in (url, page))
    if host.removeprefix("www.") != page_host.removeprefix("www."):
        return url
    return f"{'https' if page_scheme == 'https' else scheme}://{page_host}{path_of(url)}"


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def looks_like_article(url: str) -> bool:
    """Whether it has a day, a long id or a sentence in it, and no name that lists have."""
    path = path_of(url).rstrip("/")
    folder, _, name = path.rpartition("/")
    if name.startswith("index.") and _is_slug(folder.rpartition("/")[2]):
        return True
    if LIST_NAME.match(name) and not re.search(r"[?&]\w*id=\d{5}", name):
        return False
    return bool(DAY.search(path) or LONG_ID.search(path) or _is_slug(name))


def _is_slug(segment: str) -> bool:
    return len(re.findall(r"[^-_]+", segment)) >= 4


def day_in(url: str) -> float | None:
    """The day that an address names, in Unix seconds."""
    match = DAY.search(path_of(url))
    try:
        return (
            datetime(int(match[1]), int(match[2]), int(match[3]), tzinfo=UTC).timestamp() if match else None
        )
    except ValueError:
        return None


def shape_of(url: str) -> str:
    """The address without its numbers, slugs and values. Pages of one shape come from one template."""
    path, _, query = path_of(url).partition("?")
    segments = (
        "*" if "%" in segment or _is_slug(segment) or LONG_ID.search(segment) else segment
        for segment in path.split("/")
    )
    names = sorted({part.partition("=")[0] for part in query.split("&")})
    return origin_of(url) + re.sub(r"\d+", "0", "/".join(segments) + "?" + "&".join(names)).rstrip("?")
