import csv
import io
import json

import pytest

from topictide.errors import InputError
from topictide.services.sql import examples


def test_every_view_and_column_has_a_comment(stories, cli):
    columns = json.loads(cli("sql", "--schema", "--format", "json"))
    assert {"documents", "tokens", "topics", "topic_heat", "runs"} <= {row["view_name"] for row in columns}
    assert [row for row in columns if not (row["comment"] and row["view_comment"])] == []


@pytest.mark.slow
def test_every_example_answers(stories, cli, sql, jsonl):
    text = "北京的志愿者在北京郊区清理河道，北京市民纷纷加入，清理河道的行动持续了三天"
    rows = [{"id": n, "text": text, "published": f"2026-03-0{n + 1}"} for n in range(5)]
    cli("run", "--direct", jsonl([*rows, {"id": "empty"}]))
    cli("watch", "add", "dam", "--keyword", "Orlin")
    assert len(examples()) >= 12
    assert [name for name in examples() if not sql(name)] == []
    assert sql("hot-overall")[0]["attention"] == 5
    assert sql("first-to-report") == [{"source": "herald", "topic_count": 3}]


def test_sql_only_reads(stories, cli, tmp_path):
    for query in [
        "delete from internal.documents",
        f"copy documents to '{tmp_path / 'out.csv'}'",
        f"attach '{tmp_path / 'other.duckdb'}'",
        f"from read_json('{tmp_path / 'stories.jsonl'}')",
        "set enable_external_access = true",
        "selec 1",
        "",
    ]:
        with pytest.raises(InputError):
            cli("sql", query)
    assert not (tmp_path / "out.csv").exists()


def test_formats_keep_text_as_text(stories, cli, sql):
    query = (
        "select '=1+1' as a, '[red]x' || chr(27) || '[2J' as a, -1 as n, timestamptz '2026-01-01 00:00Z' as t"
    )
    assert sql(query) == [{"a": "=1+1", "a_1": "[red]x\x1b[2J", "n": -1, "t": "2026-01-01T08:00:00+08:00"}]
    assert list(csv.reader(io.StringIO(cli("sql", query, "--format", "csv"))))[1][:3] == [
        "'=1+1",
        "[red]x [2J",
        "-1",
    ]
    assert "[red]x [2J" in cli("sql", query)
