import random
from contextlib import suppress

import pytest
from stories import story_rows

from topictide.discover import corrections
from topictide.errors import InputError, OutOfDateError
from topictide.services.corrections import Merge, Move, Mute, Split, Undo, correct, preview
from topictide.services.suggestions import misfits, near_twins
from topictide.store.access import open_store, writing
from topictide.store.database import query

pytestmark = pytest.mark.slow

MORE = [{"id": "flood9", "text": "Teller valley farms count the cost of the Orlin river dam flood"}]
DIVIDED_THREADS = "select thread_id from documents group by thread_id having count(distinct topic_id) > 1"


def topic(sql, topic_id):
    return sql(f"from topics where topic_id = {topic_id}")[0]


def test_a_merge_is_kept_followed_and_undone(stories, cli, sql, jsonl):
    before = stories()
    flood, strike = before["flood0"], before["strike0"]
    cli("topic", "merge", strike, flood)
    assert topic(sql, strike)["merged_into"] == flood
    cli("run", "--direct", jsonl([{"id": "new", "text": "Crane drivers end Varn harbour strike over wages"}]))
    assert {stories()[name] for name in ("flood0", "strike0", "new")} == {flood}
    cli("topic", "undo")
    assert {name: stories()[name] for name in before} == before
    assert topic(sql, strike)["merged_into"] is None


def test_the_larger_part_of_a_split_keeps_the_id(stories, cli, jsonl):
    flood = stories()["flood0"]
    said = cli("topic", "split", flood, "--containing", "farms")
    assert f'topic {flood} keeps the 3 documents with "farms"' in said and "takes the other 1" in said
    cli("run", "--direct", jsonl(MORE))
    after = stories()
    assert after["flood0"] == after["flood1"] == after["flood3"] == flood != after["flood2"]
    cli("topic", "undo", 1)
    assert {topic for name, topic in stories().items() if name.startswith("flood")} == {flood}


def test_a_moved_document_stays(stories, cli, jsonl):
    strike = stories()["strike0"]
    cli("topic", "move", 1, strike)
    cli("run", "--direct", jsonl(MORE))
    after = stories()
    assert after["flood0"] == strike != after["flood1"] == after["flood9"]


def test_a_thread_becomes_a_topic_and_goes_back(stories, cli, sql):
    before = stories()
    places = "select document_id, topic_id, thread_id from documents order by document_id"
    cli("topic", "merge", before["flood0"], before["strike0"])
    merged = sql(places)
    thread = merged[4]["thread_id"]
    cli("topic", "split", f"t{thread}")
    (part,) = sql(f"select distinct topic_id from documents where thread_id = {thread}")
    assert sql(f"select distinct thread_id from documents where topic_id = {part['topic_id']}") == [
        {"thread_id": thread}
    ]
    cli("topic", "undo")
    assert sql(places) == merged


def test_a_preview_changes_nothing_and_goes_out_of_date(stories, workspace):
    before = stories()
    flood, strike, plant = before["flood0"], before["strike0"], before["plant0"]
    move, mute = Move(strike, (1,)), Mute(plant)
    moving, muting, merging = (preview(workspace, each) for each in (move, mute, Merge((flood, strike))))
    assert [(part.topic_id, part.before, part.after) for part in moving.parts] == [
        (strike, 3, 4),
        (flood, 4, 3),
    ]
    assert stories() == before
    done = correct(workspace, move, moving.version)
    correct(workspace, mute, muting.version)  # Another topic's correction does not outdate it.
    for correction, seen in (move, moving), (mute, muting), (Merge((flood, strike)), merging):
        with pytest.raises(OutOfDateError):
            correct(workspace, correction, seen.version)
    correct(workspace, Undo(done.number))
    assert stories() == before


def test_a_stray_is_suggested_unless_a_user_moved_it(stories, workspace, cli, jsonl):
    flood = stories()["flood0"]
    cli("run", "--direct", jsonl([{"id": "chess", "title": "Chess final ends in a draw"}]))
    assert misfits(workspace, flood) == []
    merged = correct(workspace, Merge((flood, stories()["chess"])))
    assert [(each.document_id, each.headline) for each in misfits(workspace, flood)] == [
        (11, "Chess final ends in a draw")
    ]
    correct(workspace, Undo(merged.number))
    correct(workspace, Move(flood, (11,)))
    assert misfits(workspace, flood) == []


def test_twins_are_suggested_unless_a_user_parted_them(stories, workspace):
    parts = correct(workspace, Split(document_ids=(1, 2))).parts
    assert near_twins(workspace) == []
    with writing(workspace) as store, store.transaction():
        store.execute("update internal.memberships set is_pinned = false")
    assert [twins.topic_ids for twins in near_twins(workspace)] == [tuple(part.topic_id for part in parts)]


def test_a_correction_names_the_reports_that_it_outdates(stories, workspace, cli):
    cli("report", "--date", "2026-03-05")
    cli("report", "--period", "all")
    stale = correct(workspace, Mute(stories()["strike0"])).stale_reports
    assert [path.name for path in stale] == ["all.html"]


def test_names_and_muting_last_and_are_undone(stories, cli, sql, jsonl):
    flood = stories()["flood0"]
    rank = f"select rank from topic_heat where period = 'all' and topic_id = {flood}"
    cli("topic", "rename", flood, "奥林河'; --")
    cli("topic", "mute", flood)
    cli("run", "--direct", jsonl(MORE))
    assert topic(sql, flood)["title"] == "奥林河'; --" and sql(rank) == [{"rank": None}]
    cli("topic", "undo", 1)
    cli("topic", "mute", flood, "--off")
    assert "Orlin" in topic(sql, flood)["title"] and sql(rank) == [{"rank": 1}]
    assert "unmute" in cli("topic", "log")


@pytest.mark.parametrize(
    "words", [("merge", 1, 99), ("merge", 1, 1), ("split", 1, 99), ("move", 99, 1), ("undo",), ("mute", 99)]
)
def test_mistakes_are_named(stories, cli, words):
    with pytest.raises(InputError):
        cli("topic", *words)


@pytest.mark.parametrize("seed", range(3))
def test_any_corrections_undo_to_where_they_began(stories, workspace, seed):
    chance = random.Random(seed)
    places = (
        "select document_id, topic_id, (thread_id, is_pinned) from internal.memberships order by document_id"
    )
    leads = "select topic_id, coalesce(merged_into, topic_id) from internal.topics"
    with open_store(workspace) as store:
        states = []
        while len(states) < 6:
            state = (store.tuples(places), dict(store.tuples(leads)))
            (document, one, _), (_, other, _) = chance.sample(state[0], 2)
            plan, *arguments = chance.choice(
                [
                    (corrections.plan_merge, [one, other]),
                    (corrections.plan_split, one, [document]),
                    (corrections.plan_move, [document], other),
                ]
            )
            try:
                corrections.carry_out(store, plan(store, *arguments))
            except InputError:
                continue
            states.append(state)
            assert not store.tuples(DIVIDED_THREADS)
            assert not [
                row for row in store.rows(query("upkeep/faults")) if row["faults"] and row["remedy"] != "run"
            ]
        for placed, led in reversed(states):
            corrections.carry_out(store, corrections.plan_undo(store))
            assert store.tuples(places) == placed
            held = {topic_id for _, topic_id, _ in placed}
            assert {(t, to) for t, to in led.items() if t in held} <= set(store.tuples(leads))
            assert {to for _, to in store.tuples(leads)} == held


@pytest.mark.parametrize("seed", range(2))
def test_any_order_of_runs_and_corrections_keeps_the_books(cli, sql, jsonl, seed):
    chance, rows = random.Random(seed), story_rows()
    chance.shuffle(rows)
    for start in range(0, len(rows), 3):
        cli("run", "--direct", jsonl(rows[start : start + 3]))
        one, other = chance.sample(sql("select document_id, topic_id from documents"), 2)
        words = chance.choice(
            [
                ("topic", "merge", one["topic_id"], other["topic_id"]),
                ("topic", "split", one["topic_id"], one["document_id"]),
                ("topic", "move", one["document_id"], other["topic_id"]),
                ("topic", "undo"),
                ("forget", one["document_id"]),
            ]
        )
        with suppress(InputError):
            cli(*words)
        assert "FAULT" not in cli("doctor")
