import csv
import io
import json

import pytest
from stories import STORIES

from topictide.errors import InputError
from topictide.ids import Id, parse_id

PHONE = "13912345678"


@pytest.mark.parametrize("given", ["D56", "d56", " 56 ", "Ｄ５６", 56])
def test_an_id_is_read_as_it_is_printed_or_typed(given):
    assert str(parse_id(given, "document", "thread")) == "D56"


@pytest.mark.parametrize("given", ["T5", "0", "-1", "", "D", "9" * 30, 1.5])
def test_what_is_no_id_of_that_kind_is_refused(given):
    with pytest.raises(InputError, match="is not the id of a document"):
        parse_id(given, "document")


@pytest.mark.slow
def test_topics_threads_and_documents_are_shown_in_every_format(stories, cli, sql):
    (place,) = sql("select topic_id, thread_id from documents where document_id = 1")
    topic, thread = place["topic_id"], Id("thread", place["thread_id"])
    record = json.loads(cli("show", topic, "--documents", 2, "--format", "json"))
    assert set(sql("from topics")[0]) - set(record) == {"merged_into"}
    assert [(each["headline"], each["has_time"]) for each in record["documents"]] == [
        (STORIES["flood"][day], True) for day in (3, 2)
    ]
    listed = cli("show", topic, "--from", "2026-03-03", "--source", "courier", "--format", "csv")
    assert [row["external_id"] for row in csv.DictReader(io.StringIO(listed.lstrip("\ufeff")))] == [
        "flood1",
        "flood3",
    ]
    assert cli("show", thread).startswith(f"Thread {thread} of topic {topic}: ") and "D1" in cli(
        "show", thread
    )
    document = json.loads(cli("show", "d1", "--format", "json"))
    assert document["text"] == f"{STORIES['flood'][0]}." and "orlin" in map(str.lower, document["terms"])
    for missing in "99", "T99", "D99":
        with pytest.raises(InputError, match=f"there is no \\w+ {missing}"):
            cli("show", missing)


@pytest.mark.slow
def test_numbers_are_masked(cli, jsonl):
    texts = [f"搅拌站噪音扰民，请回电{PHONE}", f"投诉搅拌站噪音，电话{PHONE}"]
    cli("run", "--direct", jsonl([{"title": text, "text": text} for text in texts]))
    for named in "1", "T1", "D1":
        for output_format in "table", "json", "csv":
            shown = cli("show", named, "--format", output_format)
            assert "139********" in shown and PHONE not in shown
