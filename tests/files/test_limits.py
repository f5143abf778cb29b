"""Input past the real limits, read in a parsing process: under its caps on memory and time."""

import gzip
import io
import sys
import zipfile
from contextlib import closing

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from files.outcomes import outcomes

from topictide.collect.files import limits
from topictide.collect.isolation import Parsers

ENTITIES = b'<!ENTITY e0 "ha">' + b"".join(
    b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(10)
)


def workbook(old, new, start=b""):
    book, plain, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["text"])
    book.active.append(["WORDS"])
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(changed, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, start + part.replace(old, new) if old in part else part)
    return changed.getvalue()


def repeated_parquet():
    data, column = io.BytesIO(), pa.DictionaryArray.from_arrays([0] * 20_000, ["a" * limits.MB])
    pq.write_table(pa.table({"text": column}), data, store_schema=False)
    return data.getvalue()


FAR_CELL = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
CASES = {
    "entities.xlsx": (lambda: workbook(b"WORDS", b"&e10;", b"<!DOCTYPE x [%s]>" % ENTITIES), "entity"),
    "bomb.csv.gz": (lambda: gzip.compress(b"a\n" * limits.MB) * 1000, "unpacks to over"),
    "repeated.parquet": (repeated_parquet, "unpacks to over"),
    "line.csv": (lambda: b"text\n" + b"a" * limits.LONGEST_LINE, "a line of over"),
    "cell.csv": (lambda: b"text\na" + b"a" * limits.LONGEST_CELL, "a cell of over"),
    "columns.csv": (lambda: (b"text" + b",a" * limits.MOST_COLUMNS + b"\n") * 2, "cells under a header"),
    "quotes.csv": (lambda: b"id,text\n" + b'x","y\n' * 100_000, "never closed"),
    "deep.json": (lambda: b"[" * limits.MB, "nested too deeply"),
    "long.txt": (lambda: b"a " * limits.LONGEST_CELL, "too many for one document"),
    "large.html": (lambda: b"a" * (limits.LARGEST_PAGE + 1), "page too large"),
    "spans.xls": (lambda: b"<table>" + b"<tr><td colspan=1000 rowspan=60000>a" * 3000, "is markup"),
}


@pytest.fixture(scope="module")
def parsers():
    with closing(Parsers()) as shared:
        yield shared


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_input_past_a_limit_is_refused_with_its_reason(parsers, tmp_path, name):
    make, reason = CASES[name]
    (path := tmp_path / name).write_bytes(make())
    (outcome,) = parsers.call(outcomes, path)
    path.unlink()
    assert reason in outcome


@pytest.mark.slow
def test_a_stray_cell_in_a_workbooks_last_corner_takes_no_memory(parsers, tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(workbook(b"</sheetData>", FAR_CELL))
    assert parsers.call(outcomes, path) == ["read", "no title or text"]


@pytest.mark.slow
def test_a_row_that_parses_but_is_too_deep_to_read_costs_only_itself(tmp_path):
    depth = 700 if sys.version_info < (3, 12) else 1_200  # From 3.12 a comprehension takes no frame.
    (path := tmp_path / "a.jsonl").write_text('{"text": ' + "[" * depth + "]" * depth + '}\n{"text": "b"}\n')
    assert outcomes(path) == ["nested too deeply", "read"]
