"""The vocabulary in data/cleaning.toml, compiled."""

import re
import tomllib
from importlib.resources import files

_RULES = tomllib.loads(files("topictide.data").joinpath("cleaning.toml").read_text(encoding="utf-8"))


def _tags(kind: str) -> frozenset[str]:
    return frozenset(_RULES["tags"][kind].split())


def _names(kind: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(_RULES['names'][kind].split())})\b")


def _lines(kind: str, table: str = "lines") -> re.Pattern[str]:
    return re.compile("|".join(_RULES[table][kind].strip().splitlines()), re.IGNORECASE | re.MULTILINE)


BLOCK_TAGS = _tags("block")
PARAGRAPH_TAGS = _tags("paragraph")
FURNITURE_TAGS = _tags("furniture")
UNREAD_TAGS = _tags("unread")
HEADING_TAGS = frozenset(f"h{level}" for level in range(1, 7))

NAME_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# `has-sidebar` and `tag-social` say what a box is beside or about, not what it is.
STATE_CLASS = re.compile(r"(?<!\S)(?:tag|category)-\S+|(?<![a-z])(?:has|with|no|is)[-_]\S+")
FOREIGN_NAME = _names("foreign")
FURNITURE_NAME = _names("furniture")
BODY_NAME = _names("body")
HEADLINE_NAME = _names("headline")
TIME_NAME = _names("time")

PUNCTUATION = re.compile(r"[，。！？；།।؟،]|[.,!?](?:\W|$)")
SENTENCE = re.compile(r"[，。！？།]|(?<![ap]\.m)[.!?]\W?$")
CREDIT_IN_LINE = _lines("inline_credit")
PUBLISHED_LABEL = _lines("published", "labels")
MODIFIED_LABEL = _lines("modified", "labels")
CREDIT_LINE = _lines("credit")
FURNITURE_LINE = _lines("furniture")
ENDING_LINE = _lines("ending")

ERROR_NOTICE = _lines("error", "notices")
CHALLENGE_NOTICE = _lines("challenge", "notices")
LOGIN_NOTICE = _lines("login", "notices")
SCRIPT_NOTICE = _lines("script", "notices")

PUBLISHED_TAGS = tuple(map(re.compile, _RULES["meta"]["published"].split()))
MODIFIED_TAG = re.compile(_RULES["meta"]["modified"])
