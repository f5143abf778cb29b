"""The vocabulary in data/cleaning.toml, compiled."""

import re
import tomllib
from importlib.resources import files

_RULES = tomllib.loads(files("topictide.data").joinpath("cleaning.toml").read_text(encoding="utf-8"))


def _tags(kind: str) -> frozenset[str]:
    return frozenset(_RULES["tags"][kind].split())


def _names(kind: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(_RULES['names'][kind].split())})\b")


def _wording(table: str, kind: str) -> re.Pattern[str]:
    return re.compile("|".join(_RULES[table][kind].strip().splitlines()), re.IGNORECASE | re.MULTILINE)


BLOCK_TAGS = _tags("block")
PARAGRAPH_TAGS = _tags("paragraph")
HEADING_TAGS = _tags("heading")
SURROUNDING_TAGS = _tags("surrounding")
UNREAD_TAGS = _tags("unread")

SURROUNDING_NAME = _names("surrounding")
FURNITURE_NAME = _names("furniture")
BODY_NAME = _names("body")
HEADLINE_NAME = _names("headline")
TIME_NAME = _names("time")

CREDIT_LINE = _wording("lines", "credit")
CREDIT_IN_LINE = _wording("lines", "inline_credit")
FURNITURE_LINE = _wording("lines", "furniture")
SMALL_PRINT = _wording("lines", "small_print")
ENDING_LINE = _wording("lines", "ending")

PUBLISHED_LABEL = _wording("labels", "published")
MODIFIED_LABEL = _wording("labels", "modified")

NOTICES = {reason: _wording("notices", reason) for reason in _RULES["notices"]}

PUBLISHED_TAGS = tuple(map(re.compile, _RULES["meta"]["published"].split()))
MODIFIED_TAG = re.compile(_RULES["meta"]["modified"])

MONTH_STEMS = {month: tuple(stems.split()) for month, stems in _RULES["months"].items()}
