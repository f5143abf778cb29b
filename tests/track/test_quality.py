"""Floors under the default tracker's quality: on the sample site, and on the labelled corpora if at hand."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

from topictide.evaluate.tracking import in_time_order, track_labelled
from topictide.services.evaluation import read_file
from topictide.settings import Settings
from topictide.track.default import DefaultTracker

ROOT = Path(__file__).parents[2]
CORPORA = ROOT.parent / "shared" / "corpora"
# The highest normalised cost that passes, from one sample. The manual has the measured ones.
CEILINGS = {
    "bo-passages": 0.52,
    "en-events": 0.1,
    "en-headlines": 0.2,
    "en-lookalikes": 0.07,
    "zh-events": 0.07,
    "zh-haystack": 0.055,
    "zh-stories": 0.2,
}


@pytest.mark.slow
def test_each_story_of_the_sample_site_is_followed_from_its_first_page(cli, sql, jsonl):
    events = json.loads((ROOT / "tests" / "describe" / "sample_events.json").read_text(encoding="utf-8"))
    cli("run", "--direct", ROOT / "data" / "site")
    stories = defaultdict(list)
    for row in sql("select document_id, origin from internal.documents order by counted_at"):
        stories[events.get("/".join(row["origin"].split("/")[-2:]))].append(row["document_id"])
    stories = {name: ids for name, ids in stories.items() if name and len(ids) > 3}
    absent = {"name": "absent", "texts": ["Police arrest two men after a bank robbery", "某公司发布新款手机"]}
    cli(
        "watch", "import", jsonl([absent, *({"name": n, "documents": ids[:1]} for n, ids in stories.items())])
    )
    found = {(row["watch"], row["document_id"]) for row in sql("from watch_matches")}
    wanted = {(name, each) for name, ids in stories.items() for each in ids}
    assert len(wanted) > 60
    assert len(wanted - found) <= 3 and len(found - wanted) <= 3, (wanted - found, found - wanted)
    # One word of its translation, 亮相 for "strike", is in an unrelated Chinese article.
    cli("watch", "add", "pasted", "--text", "Dockers at Port Averly have voted to strike over night shifts")
    pasted = sql("select title from watch_matches join documents using (document_id) where watch = 'pasted'")
    assert pasted and all("Averly" in row["title"] for row in pasted)


@pytest.mark.slow
@pytest.mark.skipif(not CORPORA.is_dir(), reason="needs ../shared/corpora")
@pytest.mark.parametrize("name", CEILINGS)
def test_the_cost_stays_under_its_ceiling(name):
    corpus = read_file(Settings(), CORPORA / f"{name}.jsonl.gz", None, needs_labels=True)
    tracked = track_labelled(DefaultTracker(), *in_time_order(*corpus), least_size=4)
    assert tracked.errors.overall()["normalised_cost"] <= CEILINGS[name]
