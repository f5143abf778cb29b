"""JSON Lines and JSON. A top-level array is streamed; an object that wraps the rows is read whole."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

import msgspec

from topictide.collect.files import limits
from topictide.collect.files.cells import as_text
from topictide.collect.files.columns import Options
from topictide.collect.files.opening import BLOCK, open_text, read_lines, read_text
from topictide.collect.files.tables import NAMED_LEVELS, NamedRow, Table, flattened, keyed_table
from topictide.errors import InputError

# Unlike the fast decoder, this takes NaN, raw tabs and half an emoji, all of which exporters write.
LENIENT = json.JSONDecoder(strict=False)
SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
BETWEEN_VALUES = re.compile(r"[\s,;\ufeff]*")
# Objects of a list that are looked at, to tell whether it holds documents.
PROBED_ROWS = 5
# Archives that are meant for a browser assign their JSON to a variable.
ASSIGNMENT = re.compile(r"\s*(?:(?:var|let|const) )?[\w.$]+\s*=\s*(?=[\[{])")


def read_json(path: Path, options: Options) -> list[Table]:
    """One table, whether the file is JSON or JSON Lines. Its content decides, and in doubt its name."""
    first, _, rest = read_text(path, BLOCK).lstrip().partition("\n")
    first = first.rstrip()
    is_named_lines = not {".jsonl", ".ndjson"}.isdisjoint(map(str.lower, path.suffixes))
    # Only in an array can an object follow at once. Otherwise the first line is a row that was cut short.
    opens_value = first.endswith(("{", "[", ",")) and ("[" in first or not rest.startswith("{"))
    if not opens_value and (rest.lstrip().startswith("{") or (is_named_lines and not first.startswith("["))):
        table = keyed_table("line", _lines(path))
    else:
        table = keyed_table("item", enumerate(map(_row, _items(path, options)), 1))
    return [_without_envelopes(table, options)]


def _envelope(row: dict[str, Any], options: Options) -> str | None:
    """The key whose object is the document, as in `{"kind": "t3", "data": {...}}`; "" for the row itself."""
    fields = options.named_layout(
        name for name in row if "." not in name or name.split(".")[0] not in row
    ).fields
    cells = [row[name] for name in fields.get("text", []) + fields.get("title", [])]
    if any(type(cell) is not dict for cell in cells):
        return ""
    nested = [(name, cell) for name, cell in row.items() if type(cell) is dict]
    layouts = [(options.named_layout(cell), name) for name, cell in nested if name.count(".") < NAMED_LEVELS]
    found = [(len(layout.fields), name) for layout, name in layouts if layout.holds_documents]
    count, name = max(found, key=lambda pair: pair[0], default=(0, None))
    return "" if count < 2 and any(map(as_text, cells)) else name


def _without_envelopes(table: Table, options: Options) -> Table:
    keys = [_envelope(row, options) for row in table.sample()[:PROBED_ROWS]]
    if "" in keys or not (key := next(filter(None, keys), None)):
        return table

    def opened(row: dict[str, Any] | str) -> dict[str, Any] | str:
        if isinstance(row, str) or type(row.get(key)) is not dict:
            return row
        return {name: cell for name, cell in row.items() if name != key} | flattened(row[key])

    return keyed_table(table.unit, ((number, opened(row)) for number, row in table.rows))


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


def _row(value: object) -> dict[str, Any] | str:
    return flattened(value) if isinstance(value, dict) else "not a JSON object"


def _items(path: Path, options: Options) -> Iterator[object]:
    with open_text(path) as file:
        for value, is_in_array in _Scanner(file).values():
            yield from [value] if is_in_array else _unwrapped(value, options)


class _Scanner:
    """Takes JSON values off a stream, stepping into top-level arrays.

    Streaming parsers such as ijson are strict, and would refuse a whole export for one NaN.
    """

    def __init__(self, file: TextIO) -> None:
        self.file = file
        self.text, self.lines_before = file.read(BLOCK).lstrip("\ufeff"), 0
        self.at = assignment.end() if (assignment := ASSIGNMENT.match(self.text)) else 0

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
        fields = options.named_layout(value).fields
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
    if isinstance(whole, dict) and not options.named_layout(flattened(whole)).holds_documents:
        return max(lists, key=len, default=[whole])  # So that the refusal lists the rows' own keys.
    return [whole]


def _is_document(value: dict[str, Any], fields: dict[str, list[str]]) -> bool:
    """A wrapper, too, may have a title, a `description` or a `message`, but no text of its own."""
    texts = [name for name in fields.get("text", []) if isinstance(value[name], str)]
    has_more = "id" in fields or "title" in fields or "author" in fields
    return has_more and bool({name.lower() for name in texts} - {"description", "message"})


def _are_documents(rows: list[object], options: Options) -> bool:
    probed = rows[:PROBED_ROWS]
    objects = [flattened(row) for row in probed if isinstance(row, dict)]
    return 2 * len(objects) > len(probed) and any(_envelope(row, options) is not None for row in objects)


def _by_column(columns: dict[str, Any]) -> Iterator[dict[str, Any]]:
    cells = {
        name: dict(enumerate(cells)) if type(cells) is list else cells for name, cells in columns.items()
    }
    for index in max(cells.values(), key=len):
        yield {name: column.get(index) for name, column in cells.items()}
