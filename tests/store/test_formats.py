"""A store of each released format opens whole. Each holds the invented stories, a watch and a correction."""

import lzma
from pathlib import Path

import pytest
from stories import story_rows

from topictide.store.migrations import MIGRATIONS


@pytest.mark.parametrize("version", sorted(MIGRATIONS))
def test_a_released_format_opens_and_carries_on(version, workspace, cli, sql, jsonl):
    workspace.create()
    packed = Path(__file__).parent / "formats" / f"{version}.duckdb.xz"
    workspace.store_path.write_bytes(lzma.decompress(packed.read_bytes()))
    assert [row["document_count"] for row in sql("from topics order by topic_id")] == [4, 3, 3]
    assert sql("select title from topics where topic_id = 1") == [{"title": "The Orlin flood"}]
    assert "FAULT" not in cli("doctor")
    assert sql("select count(*) as stale from internal.tokens where revision = 0") == [
        {"stale": 10 if version == 1 else 0}
    ]

    sequel = "Teller valley farms count the cost of the Orlin river dam breach and flood"
    rows = [*story_rows(), {"id": "sequel", "text": sequel, "published": "2026-03-08"}]
    assert "1 new, 0 updated, 10 unchanged" in cli("run", "--direct", jsonl(rows))
    assert sql("select topic_id from documents where external_id = 'sequel'") == [{"topic_id": 1}]
    # An upgrade has every document tokenised again.
    assert sql("select count(*) as stale from internal.tokens where revision = 0") == [{"stale": 0}]
    assert sql("select watch, match_count from watches") == [{"watch": "dam", "match_count": 5}]
    assert "FAULT" not in cli("doctor")
