import csv
import json
from pathlib import Path

import pytest
from stories import story_rows

from topictide.api import Discovery, Document
from topictide.errors import InputError
from topictide.evaluate.tracking import TRACKERS
from topictide.methods.catalogue import METHODS
from topictide.methods.method import Corpus
from topictide.methods.single_pass_star import paper_1_vectors
from topictide.services import evaluation


@pytest.fixture
def labelled(jsonl):
    rows = [row | {"label": row["id"][:-1]} for row in story_rows()]
    return jsonl([*rows, {"text": "Chess final ends in a draw", "label": None}], "labelled.jsonl")


@pytest.mark.slow
def test_evaluate_compares_everything_and_stores_nothing(cli, labelled, workspace):
    rows = json.loads(cli("evaluate", labelled, "--format", "json", "--by-topic"))
    overall = {row["method"]: row for row in rows if row["label"] is None}
    assert list(overall) == [*METHODS, *TRACKERS]
    perfect = overall["single-pass"]
    assert (perfect["topics"], perfect["f1"], perfect["nmi"], perfect["normalised_cost"]) == (4, 1, 1, 0)
    assert [row["label"] for row in rows if row["method"] == "watch"] == [None, "flood", "strike", "plant"]
    assert [path.name for path in workspace.folder.rglob("*.*")] == ["det-labelled.svg"]


def test_evaluate_takes_a_threshold_and_other_column_names(cli, tmp_path):
    path = tmp_path / "留言.csv"
    path.write_text("说了啥,类别\nflood dam river,\x1b[2J甲\nflood dam valley,\x1b[2J甲\n", encoding="utf-8")
    options = ("--method", "single-pass", "--label", "类别", "--column", "text=说了啥")
    (row,) = json.loads(cli("evaluate", path, *options, "--threshold", "0.99", "--format", "json"))
    assert (row["topics"], row["miss"]) == (2, 0.5)
    table = cli("evaluate", path, *options, "--by-topic")
    assert "甲" in table and "\x1b" not in table


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([{"text": "a"}, {"text": "b"}], (), "--label"),
        ([{"text": "a", "label": ""}, {"text": "b", "label": None}], (), "is empty"),
        ([{"text": "a", "label": 0}], (), "fewer than two"),
        ([{"text": "a", "label": 0}] * 6, (), "over 5 documents"),
        ([{"text": "a", "label": 0}] * 2, ("--method", "fcm", "--threshold", "0.1"), "use --topics"),
        ([{"text": "a", "label": 0}] * 2, ("--threshold", "nan"), "not a number"),
        ([{"text": "a", "label": 0}] * 2, ("--tracker", "cosine", "--samples", "2"), "no story to track"),
    ],
)
def test_evaluate_names_the_mistake(cli, jsonl, monkeypatch, rows, options, message):
    monkeypatch.setattr(evaluation, "MOST_DOCUMENTS", 5)
    with pytest.raises(InputError, match=message):
        cli("evaluate", jsonl(rows), *options)


def test_tune_goes_by_labels_if_there_are_any(cli, labelled, jsonl, tmp_path):
    printed = cli("tune", labelled, "--method", "k-means-density", "--plot", tmp_path / "curve.svg")
    assert "B-cubed" in printed and printed.endswith("--method k-means-density --topics 3\n")
    assert "<svg" in (tmp_path / "curve.svg").read_text(encoding="utf-8")
    trials = json.loads(cli("tune", jsonl(story_rows()), "--method", "single-pass", "--format", "json"))
    assert [trial["topics"] for trial in trials if trial["best"]] == [3]
    assert "f1" not in trials[0]


@pytest.mark.parametrize("name", ["vote", "single-pass-star"])
def test_what_tune_prints_is_a_valid_setting(cli, labelled, workspace, name):
    lines = cli("tune", labelled, "--method", name).splitlines()[-2:]
    workspace.settings_path.write_text("\n".join(lines), encoding="utf-8")
    assert workspace.settings.method == name


def read_clusters(printed):
    with Path(printed.splitlines()[-1]).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_cluster_writes_a_file_and_leaves_the_topics(cli, stories, workspace, tmp_path):
    before = workspace.published_path.read_bytes(), workspace.store_path.read_bytes()
    rows = read_clusters(cli("cluster", "--method", "association-fcm", "--topics", 3, "--period", "all"))
    assert len({(row["cluster"], row["external_id"][:-1]) for row in rows}) == 3 and len(rows) == 10
    assert (rows[0]["cluster"], rows[0]["cluster_size"]) == ("1", "4")
    assert "Orlin" in rows[0]["cluster_keywords"].title()
    assert all(float(row["membership"]) > float(row["second_membership"] or 0) for row in rows)

    path = tmp_path / "out" / "part.json"
    cli("cluster", "--method", "single-pass", "--from", "2026-03-03", "--source", "herald", "--output", path)
    assert {row["external_id"] for row in json.loads(path.read_bytes())} == {"flood2", "strike2", "plant2"}
    with pytest.raises(InputError, match="no document is in that period"):
        cli("cluster", "--method", "vote", "--date", "2020-01-01")
    assert before == (workspace.published_path.read_bytes(), workspace.store_path.read_bytes())


@pytest.mark.slow
def test_cluster_keeps_text_as_text_and_masks_phones(cli, jsonl):
    titles = ["=1+1 call 13912345678 about the dam", "=1+1 the dam leaks, call 13912345678"]
    cli("run", "--direct", jsonl([{"title": title} for title in titles]))
    printed = cli("cluster", "--method", "single-pass")
    rows = read_clusters(printed)
    assert [row["title"][:2] for row in rows] == ["'=", "'="]
    assert "13912345678" not in printed + str(rows)


@pytest.mark.slow
def test_single_pass_star_as_the_workspaces_method(cli, jsonl, sql, workspace):
    workspace.create()
    workspace.settings_path.write_text('method = "single-pass-star"\n', encoding="utf-8")
    history = []
    for days in ("01", "23"):
        cli("run", "--direct", jsonl([row for row in story_rows() if row["id"][-1] in days]))
        history.append({(row["external_id"][:-1], row["topic_id"]) for row in sql("from documents")})
    assert history[0] == history[1] and len({topic for _, topic in history[1]}) == len(history[1]) == 3


@pytest.mark.slow
@pytest.mark.parametrize(("margin", "count"), [(-0.001, 2), (0.001, 3)])
def test_a_run_of_single_pass_star_goes_by_paper_1s_weights(margin, count):
    pages = [Document("flood", "dam rain"), Document("flood", "mud farm"), Document("chess", "pawn rook")]
    first, second, _ = paper_1_vectors((corpus := Corpus.of(pages)).tokens, corpus.frequencies).toarray()
    with Discovery(method="single-pass-star", threshold=float(first @ second) + margin) as discovery:
        assert len(set(discovery.add(pages))) == count


@pytest.mark.slow
def test_the_workspaces_threshold_reaches_runs_and_cluster(cli, jsonl, sql, workspace):
    workspace.create()
    workspace.settings_path.write_text('method = "single-pass-star"\nthreshold = 0.95\n', encoding="utf-8")
    cli("run", "--direct", jsonl(story_rows()))
    assert len({row["topic_id"] for row in sql("from documents")}) == 10
    assert "10 documents in 10 clusters" in cli("cluster", "--method", "single-pass-star", "--period", "all")
