"""The JSON endpoints from which script-built sites fill their lists."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from topictide.collect.web.feeds import Item

# JSON, alone or wrapped for a script: `callback({...})` or `var list = [...]`.
OPENING = re.compile(r"\s*(?:/\*\*/\s*)?(?:(?:var\s+)?[\w$.]{1,80}\s*[(=]\s*)?(?=[\[{])")
# Keys are compared in lower case without separators. Within each field, the earlier pattern wins.
LINK = (
    r"url|link|href|permalink|链接",
    r"(?!.*(im(g|age)|pic|thumb|cover|icon|logo|avatar|video|audio|author)).*(url|link|href)",
    "path",
)
TITLE = (r"title|headline|标题", r"(?!sub).*title", r"name|subject")
PUBLISHED = (
    r".*(pub|release|issue|docrel).*(date|time|at|on)|(date)?published|发布(时间|日期)",
    r"(?!.*(update|modif)).*(date|time)(stamp)?|created(at)?|时间|日期",
)
MODIFIED = (r"(?!.*gmt).*(update|modif).*",)
NEXT = re.compile(r"next(page)?(url|link)?")


def parse_json(text: str) -> object | None:
    opening = OPENING.match(text)
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, opening.end())[0] if opening else None
    except (ValueError, RecursionError):
        return None


def read_json_list(value: object, link_template: str | None) -> list[Item]:
    """Every record with an address, at any depth, and the list's next page."""
    if isinstance(value, dict) and "jsonfeed" in _text(value.get("version")) and not link_template:
        return _read_json_feed(value)
    items = list(_items(value, link_template, is_member=False))
    has_titles = any(item.title for item in items)
    return [item for item in items if item.title or item.role == "next" or not has_titles]


def _read_json_feed(feed: dict[str, object]) -> list[Item]:
    items = []
    for item in members if isinstance(members := feed.get("items"), list) else []:
        if isinstance(item, dict):
            field = defaultdict(str, {key: _text(value) for key, value in item.items()})
            link = field["url"] or field["external_url"] or (field["id"] if "://" in field["id"] else "")
            text = field["content_html"] or escape(field["content_text"] or field["summary"])
            times = field["date_published"], field["date_modified"]
            items.append(Item(link, "listed", field["title"], *times, text, field["id"]))
    return [*items, Item(_text(feed.get("next_url")), "next")]


def _items(value: object, template: str | None, *, is_member: bool) -> Iterator[Item]:
    if isinstance(value, str) and is_member and re.match("https?://", value):
        yield Item(value, "listed")
    elif isinstance(value, list):
        for member in value:
            yield from _items(member, template, is_member=True)
    elif isinstance(value, dict):
        inner = [item for key, member in value.items() for item in _children(key, member, template)]
        own = _record(value, template) if is_member else None
        # A section has a shorter name than the articles in it; an article, a longer one than its tags.
        if own and (own.published or all(len(item.title) <= len(own.title) for item in inner)):
            yield own
        else:
            yield from inner


def _children(key: str, member: object, template: str | None) -> Iterator[Item]:
    if isinstance(member, str) and NEXT.fullmatch(_fold(key)) and re.match(r"https?://|[/?]", member):
        yield Item(member, "next")
    else:
        yield from _items(member, template, is_member=key.isdigit())


def _record(record: dict[str, object], template: str | None) -> Item | None:
    fields = {_fold(key): text for key, value in record.items() if (text := _text(value))}
    link = _filled(template, record) if template else _find(fields, LINK, r"https?://.*|[^\s/.]*[/.]\S+")
    return (
        Item(link, "listed", *(_find(fields, keys) for keys in (TITLE, PUBLISHED, MODIFIED)))
        if link
        else None
    )


def _filled(template: str, record: dict[str, object]) -> str:
    values = {name: _text(record.get(name)) for name in re.findall(r"\{(\w+)\}", template)}
    filled = re.sub(r"\{(\w+)\}", lambda match: quote(values[match[1]]), template)
    return filled if all(values.values()) else ""


def _find(fields: dict[str, str], keys: tuple[str, ...], form: str = ".+") -> str:
    matches = (text for key in keys for name, text in fields.items() if re.fullmatch(key, name))
    return next((text for text in matches if re.fullmatch(form, text, re.DOTALL)), "")


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = value.get("rendered")  # As WordPress wraps a title.
    return str(value).strip() if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def _fold(key: str) -> str:
    return re.sub(r"[-_ ]", "", key[:60].lower())
