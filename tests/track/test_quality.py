"""Floors under the default tracker's quality, where the labelled corpora are at hand."""

from pathlib import Path

import pytest

from topictide.evaluate.tracking import in_time_order, track_labelled
from topictide.services.evaluation import read_file
from topictide.settings import Settings
from topictide.track.default import DefaultTracker

CORPORA = Path(__file__).parent.parent.parent.parent / "shared" / "corpora"
# The highest normalised cost that passes, from one sample. The manual has the measured ones.
CEILINGS = {
    "bo-passages": 0.52,
    "en-events": 0.09,
    "en-headlines": 0.18,
    "en-lookalikes": 0.07,
    "zh-events": 0.07,
    "zh-haystack": 0.055,
    "zh-stories": 0.2,
}


@pytest.mark.slow
@pytest.mark.skipif(not CORPORA.is_dir(), reason="needs ../shared/corpora")
@pytest.mark.parametrize("name", CEILINGS)
def test_the_cost_stays_under_its_ceiling(name):
    corpus = read_file(Settings(), CORPORA / f"{name}.jsonl.gz", None, needs_labels=True)
    tracked = track_labelled(DefaultTracker(), *in_time_order(*corpus), least_size=4)
    assert tracked.errors.overall()["normalised_cost"] <= CEILINGS[name]
