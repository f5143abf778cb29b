"""The JSON endpoints from which script-built sites fill their lists."""

import json
import re
from collections.abc import Iterator
from urllib.parse import quote

from topictide.collect.web.listings import Item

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
MODIFIED = (r".*(update|modif).*",)
NEXT = re.compile(r"next(page)?(url|link)?")


def parse_json(text: str) -> object | None:
    opening = OPENING.match(text)
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, opening.end())[0] if opening else None
    except (ValueError, RecursionError):
        return None


def read_json_list(value: object, link_template: str | None) -> list[Item]:
    """Every record with an address, at any depth, and the list's next page."""
    return list(_items(value, link_template, is_member=False))


def _items(value: object, template: str | None, *, is_member: bool) -> Iterator[Item]:
    if isinstance(value, list):
        for member in value:
            yield from _items(member, template, is_member=True)
    elif isinstance(value, dict):
        inner = [
            item for key, member in value.items() for item in _children(key, member, template, is_member)
        ]
        own = _record(value, template)
        # A record around a list of articles is their section. An article's own lists are related reading.
        if own and is_member and (own.published or not inner):
            yield own
        else:
            yield from inner


def _children(key: str, member: object, template: str | None, is_member: bool) -> Iterator[Item]:
    if isinstance(member, str) and NEXT.fullmatch(_fold(key)) and re.match(r"https?://|[/?]", member):
        yield Item(member, "next")
    else:
        yield from _items(member, template, is_member=is_member or key.isdigit())


def _record(record: dict[str, object], template: str | None) -> Item | None:
    fields = {_fold(key): text for key, value in record.items() if (text := _text(value))}
    link = _filled(template, record) if template else _find(fields, LINK, r"https?://.*|\S*[/.]\S+")
    title, published = _find(fields, TITLE), _find(fields, PUBLISHED)
    return Item(link, "listed", title, published, _find(fields, MODIFIED)) if link and title else None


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
