import xml.etree.ElementTree as ET
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import normalized_mutual_info_score, silhouette_score

from topictide.documents import Document
from topictide.errors import InputError
from topictide.evaluate import tracking
from topictide.evaluate.agreement import Agreement, detection_cost, normalised_cost
from topictide.evaluate.plots import det_plot, tuning_plot
from topictide.evaluate.scoring import Trial, best_trial, shrunk_silhouette, silhouette
from topictide.methods.method import Corpus


@pytest.mark.parametrize(
    ("miss", "false_alarm", "printed"),
    [(0.182, 0.022, "0.006"), (0.107, 0.016, "0.004"), (0.171, 0.025, "0.0059"), (0.123, 0.012, "0.0036")],
)
def test_costs_are_those_printed_in_paper_1(miss, false_alarm, printed):
    assert f"{detection_cost(miss, false_alarm):.{len(printed) - 2}f}" == printed
    assert normalised_cost(miss, false_alarm) == pytest.approx(miss + 4.9 * false_alarm)


@given(st.lists(st.tuples(st.sampled_from(["a", "b", "c", None]), st.integers(0, 4)), max_size=25))
def test_agreement_follows_the_definitions(pairs):
    labels, topics = map(np.array, zip(("a", 9), *pairs, strict=True))
    agreement, rows = Agreement(labels.tolist(), topics), [i for i, x in enumerate(labels) if x]
    shared = [np.sum((labels == labels[i]) & (topics == topics[i])) for i in rows]
    precision = np.mean(shared / np.array([np.sum(topics == topics[i]) for i in rows]))
    recall = np.mean(shared / np.array([np.sum(labels == labels[i]) for i in rows]))
    assert agreement.bcubed()[1:] == pytest.approx((precision, recall))
    assert agreement.nmi() == pytest.approx(normalized_mutual_info_score(labels[rows], topics[rows]))
    sizes = agreement.errors().sizes
    assert np.average([row.recall for row in agreement.bcubed_by_topic()], weights=sizes) == pytest.approx(
        recall
    )


def test_a_label_is_judged_by_its_cheapest_topic_and_background_counts_against_it():
    labels = ["a", "a", "a", "b", "b", None, None, None]
    a, b = Agreement(labels, np.array([0, 0, 1, 2, 2, 0, 2, 3])).errors().by_topic()
    assert (a["label"], a["miss"], a["false_alarm"]) == ("a", pytest.approx(2 / 3), 0)
    assert (b["documents"], b["miss"], b["false_alarm"]) == (2, 0, pytest.approx(1 / 6))


def unit_vectors(rows):
    return csr_array((rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32))


@given(st.integers(0, 1000), st.integers(2, 25))
def test_silhouette_is_scikit_learns(seed, count):
    random = np.random.default_rng(seed)
    rows, topics = random.random((30, 8)) ** 4, np.append([0, 1], random.integers(0, count, 28))
    expected = silhouette_score(rows, topics, metric="cosine")
    assert silhouette(unit_vectors(rows), topics) == pytest.approx(expected, abs=1e-4)


def test_the_shrunk_silhouette_prefers_stories_to_pairs_of_copies():
    stories = np.arange(120) // 40
    copies = np.where(np.arange(120) % 4 == 1, np.arange(120) - 1, np.arange(120))
    vectors = unit_vectors(np.hstack([0.5 * np.eye(3)[stories], np.eye(120)[copies]]))
    assert silhouette(vectors, copies) > silhouette(vectors, stories)
    assert shrunk_silhouette(vectors, stories) > shrunk_silhouette(vectors, copies)
    assert shrunk_silhouette(vectors, np.arange(120)) == shrunk_silhouette(vectors, np.zeros(120, int)) == 0


@pytest.mark.parametrize(
    ("merits", "best"), [((0.5, 0.499, 0.3), "normal"), ((0.5, 0.4, 0.3), "finer"), ((0, 0, 0), "normal")]
)
def test_tuning_leaves_the_default_only_for_a_gain(merits, best):
    trials = [Trial(s, 2, 0, 0, m, None) for s, m in zip(("finer", "normal", "broader"), merits, strict=True)]
    chosen = best_trial("vote", trials)
    assert chosen.setting == best
    assert "broader" in "".join(ET.fromstring(tuning_plot("T", "G", trials, chosen)).itertext())


@dataclass
class Fixed:
    """Gives every story the same scores."""

    values: list
    threshold: float = 0.5

    def scores(self, stories, collection):
        return np.tile(np.array(self.values, np.float32)[:, None], len(stories))


def test_tracking_leaves_out_the_samples(monkeypatch):
    monkeypatch.setattr(tracking, "STORIES_AT_ONCE", 1)
    labels = ["a", "a", "a", "b", "b", None, "c"]
    ordered = tracking.in_time_order(Corpus.of([Document("flood")] * 7), labels)
    tracker = Fixed([0, 0.5, 0.4, 0.1, 0.1, 0.9, 0.1])
    one, two = (tracking.track_labelled(tracker, *ordered, count) for count in (1, 2))
    assert one.errors.labels == ["a", "b"]
    assert (one.errors.misses.tolist(), one.errors.false_alarms.tolist()) == ([0.5, 1], [0.25, 0.4])
    assert (two.errors.labels, two.errors.misses.tolist()) == (["a"], [1])
    assert (np.diff(one.misses) >= 0).all() and (np.diff(one.false_alarms) <= 0).all()
    assert one.scores().overall["lowest_cost"] == 1
    assert "fixed" in "".join(ET.fromstring(det_plot({"fixed": one})).itertext())
    with pytest.raises(InputError, match="no label has 4 documents"):
        tracking.track_labelled(tracker, *ordered, 3)
