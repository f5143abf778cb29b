import random

import pytest
from stories import story_rows

from topictide.errors import InputError
from topictide.store.access import open_store

SECRET = {"id": "s", "title": "Zyxqwv leak", "text": "Zyxqwv pipes leak under the school"}


def test_a_forgotten_import_leaves_the_file_and_can_return(stories, workspace, cli, sql, jsonl):
    before = sql("from topic_heat order by all")
    mistake = jsonl([SECRET], "mistake.jsonl")
    cli("run", "--direct", mistake)
    assert b"Zyxqwv" in workspace.store_path.read_bytes()
    assert cli("forget", "--file", mistake) == "Forgot 1 document.\n"
    assert sql("from topic_heat order by all") == before
    for path in (workspace.store_path, workspace.published_path):
        assert b"zyxqwv" not in path.read_bytes().lower()
    assert "FAULT" not in cli("doctor")
    assert "1 new" in cli("run", "--direct", mistake)


def test_forgetting_a_source_recounts(stories, cli, sql):
    cli("forget", "--source", "courier")
    assert sorted(row["document_count"] for row in sql("from topics")) == [2, 2, 2]
    assert all(row["title"] for row in sql("from topics"))
    with pytest.raises(InputError, match="no stored document"):
        cli("forget", "--source", "courier")


def test_a_reprint_outlives_its_original(cli, sql, jsonl):
    text = "The council closed the Orlin bridge on Monday after inspectors found cracks in two of its piers"
    cli("run", "--direct", jsonl([{"id": n, "text": text} for n in range(3)]))
    cli("forget", 1)
    assert sql("select duplicate_of from documents order by document_id") == [
        {"duplicate_of": None},
        {"duplicate_of": 2},
    ]


def test_retention_drops_text_and_keeps_the_counts(workspace, cli, sql, jsonl):
    chance = random.Random(1)
    words = ["".join(chance.choices("bcdfgklmnprtaeiou", k=8)) for _ in range(2_000)]
    old = [
        {"id": n, "text": " ".join(chance.choices(words, k=1_000)), "published": "2025-01-01"}
        for n in range(200)
    ]
    path = jsonl([*old, {"id": "new", "text": "A comet passes", "published": "2026-01-01"}])
    cli("run", "--direct", path)
    heat, size = sql("from topic_heat order by all"), workspace.published_path.stat().st_size
    workspace.settings_path.write_text("keep_text_days = 30")
    assert "0 new, 0 updated, 201 unchanged" in cli("run", "--direct", path)
    assert sql("select count(text) as texts, count(*) as rows from documents") == [{"texts": 1, "rows": 201}]
    assert sql("from topic_heat order by all") == heat
    assert workspace.published_path.stat().st_size < size
    assert "FAULT" not in cli("doctor")


def test_a_story_resumes_after_retention_and_a_rebuild(stories, workspace, cli, sql, jsonl):
    workspace.settings_path.write_text("keep_text_days = 5")
    copy = story_rows()[0] | {"id": "reprint"}
    cli("run", "--direct", jsonl([copy, {"id": "new", "text": "A comet passes", "published": "2026-04-01"}]))
    tokenised = {
        row["external_id"]
        for row in sql("select external_id from documents semi join tokens using (document_id)")
    }
    assert "reprint" not in tokenised and "flood0" in tokenised
    before = stories()
    cli("rebuild")
    assert stories() == before
    sequel = "Teller valley farms count the cost of the Orlin river dam breach and flood"
    cli("run", "--direct", jsonl([{"id": "sequel", "text": sequel, "published": "2026-04-02"}]))
    assert stories()["sequel"] == before["flood0"]
    assert "FAULT" not in cli("doctor")


def test_doctor_finds_a_fault(stories, workspace, cli, process):
    with open_store(workspace) as store:
        store.execute("delete from internal.memberships where document_id = 1")
    done = process("doctor")
    assert done.returncode == 1 and "FAULT  Each document has a topic: 1 wrong" in done.stdout
