"""Which column holds which field."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from topictide.collect.files.column_names import COUNT_BESIDE_TITLE, KINDS, NAMES
from topictide.collect.times import ORDERS
from topictide.errors import InputError
from topictide.text.normalise import normalise

LONGEST_NAME = 100
REMARK = re.compile(r"(?<=\S)\s*[(\[【].*[)\]】]")
NOT_LETTERS = re.compile(r"[^\w\u0f40-\u0fbc]|_")


def plain(name: str) -> str:
    """A column's name without its case, script, spaces and punctuation."""
    return NOT_LETTERS.sub("", normalise(name[:LONGEST_NAME])) or name.strip()


def _ranks() -> dict[str, tuple[str, tuple[int, int]]]:
    """Each usual name's field, and its rank there."""
    ranks: dict[str, tuple[str, tuple[int, int]]] = {}
    for kind_rank, kind in enumerate(["", *KINDS.split()]):
        for field_name, names in NAMES.items():
            for rank, name in enumerate(names.replace("་", "").split()):
                ranks.setdefault(kind + name, (field_name, (rank, kind_rank)))
    return ranks


RANKS = _ranks()


@lru_cache(4096)
def usual_field(name: str) -> tuple[str, tuple[int, int]] | None:
    name = name[:LONGEST_NAME]
    return RANKS.get(plain(REMARK.sub("", name.replace("（", "(").replace("）", ")"))))


@dataclass(frozen=True)
class Layout:
    """Each field's columns, best first; and the columns to keep, by the names that the user gave."""

    fields: dict[str, list[str]]
    kept: dict[str, str]
    extra: str | None

    @property
    def holds_documents(self) -> bool:
        return "text" in self.fields or "title" in self.fields


@dataclass(frozen=True)
class Options:
    """What the user has said about a file's columns."""

    columns: Mapping[str, str] = field(default_factory=dict)
    keep: tuple[str, ...] = ()
    date_order: str | None = None
    extra: str | None = None

    def __post_init__(self) -> None:
        if unknown := [name for name in self.columns if name not in NAMES]:
            raise InputError(f"--column: {unknown[0]!r} is not a field; the fields are {', '.join(NAMES)}")
        if self.date_order not in (None, *ORDERS):
            raise InputError(f"date_order is {self.date_order!r}; use one of {', '.join(ORDERS)}")
        for name in (*self.keep, *(name for role, name in self.columns.items() if role != "author")):
            if self._names_author(name):
                raise InputError(
                    f"the column {name!r} names authors, who are stored only as a hash; leave it out"
                )

    def _names_author(self, name: str) -> bool:
        """Also a part of a nested author (`user.name`), and the whole of which the author is a part."""
        given = self.columns.get("author", "")
        if given and plain(name) in (plain(given), plain(given.rpartition(".")[0])):
            return True
        return any((usual_field(part) or ("",))[0] == "author" for part in (name, *name.split(".")))

    def layout(self, names: Iterable[str]) -> Layout:
        """Match a table's columns. A field that was named, if only as nothing, takes no other column."""
        names = list(names)
        fields = {role: [found] for role, name in self.columns.items() if (found := find(name, names))}
        taken = {found for (found,) in fields.values()}
        usual = [(match, name) for name in names if name not in taken and (match := usual_field(name))]
        for (role, _), name in sorted(usual, key=lambda pair: pair[0]):
            if role not in self.columns:
                fields.setdefault(role, []).append(name)
        if "title" in fields and "text" not in self.columns and fields.get("text") == [COUNT_BESIDE_TITLE]:
            del fields["text"]
        kept = {name: found for name in self.keep if (found := find(name, names))}
        return Layout(fields, kept, find(self.extra, names) if self.extra else None)


def find(wanted: str, names: list[str]) -> str | None:
    """The column that a user means."""
    if not wanted or wanted in names:
        return wanted or None
    wanted = plain(wanted)
    return next((name for name in names if plain(name) == wanted), None)
