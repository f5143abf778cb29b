"""The step and `show`, on topics that the tests lay out."""

import json

import pytest

from topictide.describe import step as describe
from topictide.describe import store as descriptions
from topictide.step import Run
from topictide.store.access import writing

SIDES = {
    "rescue": "Rescue boats carried stranded villagers from rooftops during the Ysel river flood",
    "power": "Electricity crews repaired cables and substations cut by the Ysel river flood",
}
FLOOD = [
    {
        "id": f"{side}{n}",
        "title": f"{line} {'abcdefghij'[n] * 3}",
        "text": f"{line}.",
        "published": f"2026-06-{n + 1:02}",
    }
    for side, line in SIDES.items()
    for n in range(9 if side == "rescue" else 5)
]


def aid(name, day):
    title = "Aid fund opens for Ysel river flood villagers"
    return [{"id": f"{name}{n}", "title": title, "text": f"{title} {n}.", "published": day} for n in range(2)]


OTHERS = [
    {"id": f"other{n}", "title": word} for n, word in enumerate(["chess", "bread", "otters", "opera"] * 5)
]
# An id without its digits names the topic.
TOPICS = {"rescue": 1, "power": 1, "aid": 2, "later": 3, "other": 4}


@pytest.fixture
def change(workspace):
    """Run SQL that changes some topics, then describe them."""

    def call(statements, *topic_ids):
        with writing(workspace) as store:
            with store.transaction() as write:
                store.execute(statements)
                store.execute(
                    "update internal.topics set changed_write = $write where topic_id in $ids",
                    write=write,
                    ids=list(topic_ids),
                )
            return describe.describe_topics(store, Run(workspace, 1, ())).counts["topics described"]

    return call


@pytest.fixture
def show(cli, jsonl, change):
    cli("run", "--direct", jsonl([*FLOOD, *aid("aid", "2026-06-12"), *aid("later", "2027-06-12"), *OTHERS]))
    tables = ("topics", "descriptions", "threads", "timelines", "centroids", "links")
    change(
        "".join(f"delete from internal.{table};" for table in tables)
        + f"""
        insert into internal.topics by name select range as topic_id, 0 as changed_write from range(1, 5);
        update internal.memberships
        set duplicate_of = null, topic_id = (map {TOPICS})[regexp_replace(external_id, '[0-9]+', '')]
        from internal.documents where documents.document_id = memberships.document_id
        """,
        1,
        2,
        3,
        4,
    )
    return lambda topic_id: json.loads(cli("show", topic_id, "--format", "json"))


def test_a_large_long_topic_has_threads_a_timeline_and_links(show, cli, sql):
    flood = show(1)
    assert [(row["rank"], row["title"].split()[0], row["document_count"]) for row in flood["threads"]] == [
        (1, "Rescue", 9),
        (2, "Electricity", 5),
    ]
    assert [row["document_count"] for row in flood["timeline"]] == [2] * 5 + [1] * 4
    # The same words a year later are another story.
    assert sql("select topic_id, related_topic_id from related_topics order by topic_id") == [
        {"topic_id": 1, "related_topic_id": 2},
        {"topic_id": 2, "related_topic_id": 1},
    ]
    printed = cli("show", 1, "--documents", 1)
    for part in (
        flood["title"],
        flood["summary"],
        "14 documents, 2026-06-01 to 2026-06-09",
        "Aid fund opens",
    ):
        assert part in printed


def test_only_changed_topics_are_described_and_workers_give_the_same(show, change, monkeypatch):
    before = [show(topic_id) for topic_id in (1, 2)]
    assert change("select 1", 2) == 1
    monkeypatch.setattr(describe, "WORTH_SPREADING", 0)
    monkeypatch.setattr(descriptions, "DESCRIBED_AT_ONCE", 3)
    monkeypatch.setattr(descriptions, "READ_AT_ONCE", 15)
    assert change("select 1", 1, 2, 3, 4) == 4
    assert [show(topic_id) for topic_id in (1, 2)] == before


def test_a_sample_stands_for_a_larger_topic(show, change, workspace, monkeypatch):
    monkeypatch.setattr(descriptions, "SAMPLE_SIZE", 10)
    change("select 1", 1)
    with writing(workspace) as store:
        assert descriptions.choose_documents(store, 0)["topic_id"].to_pylist().count(1) == 10
    flood = show(1)
    assert 12 <= sum(row["document_count"] for row in flood["threads"]) <= 14
    assert (flood["timeline"][0]["day"], flood["timeline"][0]["document_count"]) == ("2026-06-01", 2)
    assert flood["timeline"][-1]["day"] == "2026-06-09"


def test_a_merged_topic_keeps_its_title_and_leads_to_the_present_one(show, change, sql):
    title = show(1)["title"]
    change(
        "update internal.memberships set topic_id = 2 where topic_id = 1;"
        "update internal.topics set merged_into = 2 where topic_id = 1",
        1,
        2,
    )
    assert (show(1)["topic_id"], show(1)["document_count"]) == (2, 16)
    assert sql("select title from topics where topic_id = 1") == [{"title": title}]
    for table in ("threads", "timelines", "centroids", "links"):
        assert sql(f"from internal.{table} where topic_id = 1") == []


def drop_text(where):
    ids = f"(select document_id from internal.documents where {where})"
    return f"""
        update internal.tokens set term_ids = [], weights = [], counts = [], places = []
        where document_id in {ids};
        update internal.documents set text = null where document_id in {ids};
    """


def test_a_description_outlives_the_text_that_it_came_from(show, change):
    before = show(1)
    assert change(drop_text("counted_on < '2026-06-04'"), 1) == 1
    assert show(1)["timeline"] == before["timeline"]
    before = show(1)
    assert change(drop_text("counted_on < '2026-06-09'"), 1) == 0
    assert show(1) == before
    assert change(drop_text("true") + "delete from internal.descriptions", 1) == 1
    assert "Ysel river flood" in show(1)["title"]


def test_show_prints_hostile_and_empty_text_as_text(cli, jsonl, process):
    cli("run", "--direct", jsonl([{"title": "\x1b[2J[red]flood\u202e", "text": "\x1b[31m"}, {"text": "?!"}]))
    printed = cli("show", 1) + cli("show", 2)
    assert "[red]flood" in printed
    assert not {"\x1b", "\u202e"} & set(printed)
    missing = process("show", 99)
    assert (missing.returncode, "there is no topic 99" in missing.stderr) == (2, True)
