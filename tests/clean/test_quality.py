"""Floors under the scores on the saved pages, where those are at hand."""

import importlib
import json
from pathlib import Path

import pytest

SHARED = Path("../shared").resolve()
FLOORS = {
    "en-articles": {"is_article": 0.97, "text": 0.97, "title": 0.95},
    "zh-articles": {"is_article": 0.97, "text": 0.965, "title": 0.95, "day": 0.95},
    "dates": {"day": 0.94},
    "zh-lists": {"is_article": 12 / 14},
}


@pytest.mark.skipif(not (SHARED / "pages").is_dir(), reason="needs the saved pages in ../shared")
@pytest.mark.parametrize("name", FLOORS)
@pytest.mark.slow
def test_scores_stay_above_their_floors(name, cli, monkeypatch):
    monkeypatch.syspath_prepend(SHARED / "bench")
    bench = importlib.import_module("extraction")
    folder = SHARED / "pages" / name
    truths = bench.read_truth(folder)
    output = cli("extract", *(folder / truth["file"] for truth in truths))
    scores = bench.score(truths, [json.loads(line) for line in output.splitlines()])
    assert {
        measure: scores[measure] for measure, floor in FLOORS[name].items() if scores[measure] < floor
    } == {}
