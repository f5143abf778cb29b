"""JSON Lines and JSON. A top-level array is streamed; an object that wraps the rows is read whole."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

import msgspec

from topictide.collect.files import limits
from topictide.collect.files.columns import Options
from topictide.collect.files.opening import BLOCK, open_text, read_lines, read_text
from topictide.collect.files.tables import NamedRow, Table, keyed_table
from topictide.errors import InputError

# Unlike the fast decoder, this takes NaN, raw tabs and half an emoji, all of which exporters write.
LENIENT = json.JSONDecoder(strict=False)
SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
# Levels of nested objects whose keys can be named as columns: `data.author.name`.
NAMED_LEVELS = 3


def read_json(path: Path, options: Options, *, is_named_lines: bool) -> Table:
    first, _, rest = read_text(path, BLOCK).lstrip().partition("\n")
    first = first.rstrip()
    # Only in an array can an object follow at once. Otherwise the first line is a row that was cut short.
    opens_value = first.endswith(("{", "[", ",")) and ("[" in first or not rest.startswith("{"))
    if not opens_value and (rest.lstrip().startswith("{") or (is_named_lines and not first.startswith("["))):
        return keyed_table("line", _lines(path))
    return keyed_table("item", _numbered(_items(path, options)))


def _lines(path: Path) -> Iterator[NamedRow]:
    decode = msgspec.json.Decoder().decode
    for number, line in enumerate(read_lines(path), 1):
        try:
            yield number, _row(decode(line))
        except (ValueError, msgspec.DecodeError, RecursionError):
            if line.strip():
                yield number, _lenient_row(line.strip().rstrip(","))


def _lenient_row(line: str) -> dict[str, Any] | str:
    if line.endswith("}"):
        line = line[:-1].rstrip().removesuffix(",") + "}"
    try:
        return _row(_repaired(LENIENT.decode(line)))
    except RecursionError:
        return "nested too deeply"
    except ValueError:
        return "not valid JSON"


def _repaired(value: object) -> object:
    """Without lone surrogates, which no store can hold."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="ignore"))


def _numbered(items: Iterable[object]) -> Iterator[NamedRow]:
    return enumerate(map(_row, items), 1)


def _row(value: object) -> dict[str, Any] | str:
    return flattened(value) if isinstance(value, dict) else "not a JSON object"


def flattened(row: dict[str, Any], levels: int = NAMED_LEVELS) -> dict[str, Any]:
    """The row, with the keys of its nested objects added under dotted names."""
    if levels == 1 or dict not in map(type, row.values()):
        return row
    nested = ((name, flattened(value, levels - 1)) for name, value in row.items() if type(value) is dict)
    return row | {f"{name}.{key}": cell for name, value in nested for key, cell in value.items()}


def _items(path: Path, options: Options) -> Iterator[object]:
    with open_text(path) as file:
        for value, is_in_array in _Scanner(file).values():
            yield from [value] if is_in_array else _unwrapped(value, options)


class _Scanner:
    """Takes JSON values off a stream, stepping into top-level arrays."""

    def __init__(self, file: TextIO) -> None:
        self.file = file
        self.text, self.at, self.lines_before = "", 0, 0

    def values(self) -> Iterator[tuple[object, bool]]:
        is_in_array = False
        while mark := self._next_mark():
            if mark == "[]"[is_in_array]:
                is_in_array = not is_in_array
                self.at += 1
            else:
                yield self._value(), is_in_array
        if is_in_array:
            raise InputError("the JSON array is never closed; the file may be cut short")

    def _next_mark(self) -> str:
        while True:
            if gap := BETWEEN_VALUES.match(self.text, self.at):
                self.at = gap.end()
            if self.at < len(self.text) or not self._read_more():
                return self.text[self.at : self.at + 1]

    def _value(self) -> object:
        while True:
            try:
                value, end = LENIENT.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                line = self.lines_before + error.lineno
                is_cut = error.msg.startswith("Unterminated") or len(self.text) - error.pos < 16
                if not (is_cut and self._read_more()):
                    raise InputError(f"line {line} is not valid JSON: {error.msg.lower()}") from error
            except ValueError as error:
                raise InputError("has a number with thousands of digits") from error
            else:
                needs_repair = SURROGATE_ESCAPE.search(self.text, self.at, end)
                self.at = end
                return _repaired(value) if needs_repair else value

    def _read_more(self) -> bool:
        held = len(self.text) - self.at
        if held > limits.LONGEST_VALUE:
            raise InputError(f"has a JSON value of over {limits.LONGEST_VALUE:,} characters; use JSON Lines")
        more = self.file.read(max(BLOCK, min(3 * held, limits.LONGEST_VALUE + 1 - held)))
        self.lines_before += self.text.count("\n", 0, self.at)
        self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)


def _unwrapped(whole: object, options: Options) -> Iterable[object]:
    """The rows inside an API's answer or a data frame's dump; failing that, the object as one row."""
    waiting = deque([whole])
    while waiting:
        if not isinstance(value := waiting.popleft(), dict):
            continue
        fields = options.layout(value).fields
        words = [value[name] for name in fields.get("text", []) + fields.get("title", [])]
        if value is whole and _is_document(value, fields):
            break
        for rows in (*value.values(), list(value.values())):
            if isinstance(rows, list) and _are_documents(rows, options):
                return rows
        if words and all(isinstance(column, dict | list) for column in value.values()):
            return _by_column(value)
        if isinstance(names := value.get("columns"), list) and isinstance(value.get("data"), list):
            return (
                dict(zip(map(str, names), row, strict=False)) for row in value["data"] if type(row) is list
            )
        waiting.extend(value.values())
    lists = [rows for rows in whole.values() if isinstance(rows, list)] if isinstance(whole, dict) else []
    if isinstance(whole, dict) and not options.layout(flattened(whole)).holds_documents:
        return max(lists, key=len, default=[whole])  # So that the refusal lists the rows' own keys.
    return [whole]


def _is_document(value: dict[str, Any], fields: dict[str, list[str]]) -> bool:
    """A wrapper, too, may have a title, a `description` or a `message`, but no text of its own."""
    texts = [name for name in fields.get("text", []) if isinstance(value[name], str)]
    has_more = "id" in fields or "title" in fields or "author" in fields
    return has_more and bool({name.lower() for name in texts} - {"description", "message"})


def _are_documents(rows: list[object], options: Options) -> bool:
    objects = [flattened(row) for row in rows[:5] if isinstance(row, dict)]
    return 2 * len(objects) > len(rows[:5]) and any(options.layout(row).holds_documents for row in objects)


def _by_column(columns: dict[str, Any]) -> Iterator[dict[str, Any]]:
    cells = {
        name: dict(enumerate(cells)) if type(cells) is list else cells for name, cells in columns.items()
    }
    for index in max(cells.values(), key=len):
        yield {name: column.get(index) for name, column in cells.items()}
