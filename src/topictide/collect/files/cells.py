"""What one cell says, however it was typed."""

import json
import math
import re
import unicodedata
from datetime import date

import turbohtml

# What databases and data frames write for an empty cell.
NULLS = frozenset({"NULL", "null", "\\N", "nan", "NaN", "NaT", "<NA>", "#N/A"})
NO_NAME = frozenset({"", "-", "--", "—", "/", "n/a", "na", "none", "unknown", "无", "未知"})
# Many people, who must not count as one sender.
NO_AUTHOR = NO_NAME | {
    "anonymous",
    "guest",
    "[deleted]",
    "匿名",
    "匿名用户",
    "匿名网友",
    "网友",
    "游客",
    "佚名",
    "热心网友",
    "市民",
    "热心市民",
    "群众",
    "***",
    "保密",
}
# Where a nested object has its value: {"source": {"name": ...}}.
INNER_KEYS = (
    "name",
    "rendered",
    "text",
    "value",
    "$oid",
    "$date",
    "$numberLong",
    "screen_name",
    "username",
    "id",
)

MARKUP = re.compile(r"</(?:p|div|span|a)>|<br\s?/?>", re.IGNORECASE)
# How spreadsheets are made to keep digits as text, and how data frames write whole numbers.
WRAPPED_ID = re.compile(r"""="(.*)"|['`](\d+)|(\d+)\.0""")
COUNT = re.compile(
    r"\+?(\d+(?:[,. ']\d{3})*?)(?:[.,](\d\d?))?\s?([kmw千万萬亿]?)\+?\s?(?:次|个|人|赞|likes?)?"
)
GROUPED_DIGITS = re.compile(r"\d{1,3}([, ]\d{3})+")
EXPONENT = re.compile(r"\d(\.\d+)?e\+?0?\d")
MULTIPLES = {"": 1, "k": 10**3, "千": 10**3, "w": 10**4, "万": 10**4, "萬": 10**4, "m": 10**6, "亿": 10**8}
SEPARATORS = re.compile(r"[,;|，；、\n]")


def inner(value: object) -> object:
    while isinstance(value, dict):
        value = next((value[key] for key in INNER_KEYS if value.get(key) is not None), None)
    return value


def as_text(value: object) -> str:
    if isinstance(value, str):
        text = value.strip()
        if "\r" in text or "\0" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
        return "" if len(text) < 5 and text in NULLS else text
    match value:
        case None:
            return ""
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case dict():
            return as_text(inner(value))
        case list() | tuple():
            return "\n".join(filter(None, map(as_text, value)))
        case bytes():
            return as_text(value.decode(errors="replace"))
        case bool():
            return json.dumps(value)
        case date():
            return str(value).removesuffix(" 00:00:00")
    return str(value)


def as_body(value: object) -> str:
    """Text, without the markup that content systems export."""
    text = as_text(value)
    if "<" in text and MARKUP.search(text):
        return turbohtml.parse(text).to_text().strip()
    return text


def as_name(value: object, absent: frozenset[str] = NO_NAME) -> str | None:
    text = as_text(value)
    return None if text.lower() in absent else text


def as_id(value: object) -> str | None:
    if not (text := as_name(value)):
        return None
    text = unicodedata.normalize("NFKC", text)
    if GROUPED_DIGITS.fullmatch(text):
        return re.sub("[, ]", "", text)
    match = WRAPPED_ID.fullmatch(text)
    return (match[match.lastindex or 0] or None) if match else text


def as_count(value: object) -> int | None:
    """A count such as `12`, `1,234` or `1.2万`."""
    text = unicodedata.normalize("NFKC", as_text(value)).lower()
    if not 0 < len(text) < 16:
        return None
    if text.removeprefix("-").isdecimal():
        return int(text)
    if EXPONENT.fullmatch(text):
        return round(float(text))
    if not (match := COUNT.fullmatch(text)):
        return None
    whole = re.sub(r"\D", "", match[1])
    count = round(float(f"{whole}.{match[2] or 0}") * MULTIPLES[match[3]])
    return count if count < 2**63 else None


def as_keywords(value: object) -> tuple[str, ...]:
    text = as_name(value)
    if not text:
        return ()
    words = SEPARATORS.split(text)
    if len(words) == 1 and not isinstance(value, list) and (not text.isascii() or text.startswith("#")):
        words = text.split()
    return tuple(dict.fromkeys(filter(None, (word.strip(" \t\u3000#[]'\"") for word in words))))
