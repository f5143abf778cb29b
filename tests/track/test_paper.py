"""Paper 5's parts, against values worked by hand, and the checks that every tracker passes."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from stories import STORIES

from topictide.documents import Document
from topictide.text.tokeniser import Tokeniser
from topictide.text.tokens import Frequencies, Place, Tokens
from topictide.track.default import DefaultTracker
from topictide.track.query_vector import (
    SELECTORS,
    QueryVectorTracker,
    Similarities,
    caploc,
    chi_square,
    cosine_tracker,
    information_gain,
    mutual_information,
    tfidf,
)
from topictide.track.tracker import Collection, decisions

TRACKERS = [DefaultTracker(), cosine_tracker(), *(QueryVectorTracker(name) for name in SELECTORS)]


def tokens(*documents):
    """Each document maps a term id to its count, or to its count and places."""
    entries = [(t, *(v if isinstance(v, tuple) else (v, 0))) for each in documents for t, v in each.items()]
    term_ids, counts, places = np.array(entries, int).reshape(-1, 3).T
    starts = np.cumsum([0, *map(len, documents)])
    weights = counts.astype(np.float32)
    return Tokens(
        starts, term_ids.astype(np.int32), weights, counts.astype(np.uint8), places.astype(np.uint8)
    )


def frequencies(total, *counts):
    return Frequencies(total, np.array(counts, np.int32), np.zeros(len(counts), np.uint8))


def test_caploc_raises_names_and_early_terms_by_half_each():
    sample = tokens(
        {0: 1, 1: (1, Place.NAMED), 2: (1, Place.FIRST_THIRD), 3: (1, Place.NAMED | Place.FIRST_THIRD)}
    )
    known = frequencies(100, 5, 5, 5, 5)
    assert caploc(sample, known) / tfidf(sample, known) == pytest.approx([1, 1.5, 1.5, 2.25])


def test_chinese_names_stand_in_for_capitals():
    found = Tokeniser().tokenise([Document(text="暴雨导致道路中断，救援人员抵达北京"), Document(text="天气")])
    sample = found.tokens.take(np.array([0]))
    raised = caploc(sample, found.frequencies()) / tfidf(sample, found.frequencies())
    factors = dict(zip((found.terms[each] for each in np.unique(sample.term_ids)), raised, strict=True))
    assert (factors["北京"], factors["抵达"]) == pytest.approx((1.5, 1))


def test_the_statistical_selectors_follow_their_formulas():
    samples, known = tokens({0: 1}, {0: 2}, {0: 1}, {1: 1}), frequencies(100, 10, 50)
    a, b, c, d = 3, 7, 1, 89

    def entropy(*counts):
        return -sum(count / sum(counts) * math.log(count / sum(counts)) for count in counts)

    chi = 100 * (a * d - b * c) ** 2 / ((a + b) * (c + d) * (a + c) * (b + d))
    assert chi_square(samples, known)[0] == pytest.approx(chi)
    assert mutual_information(samples, known)[0] == pytest.approx(math.log(a * 100 / ((a + b) * (a + c))))
    gain = entropy(4, 96) - 0.1 * entropy(a, b) - 0.9 * entropy(c, d)
    assert information_gain(samples, known)[0] == pytest.approx(gain)


def test_fusion_raises_only_the_terms_that_the_other_selectors_pick():
    sample, known = tokens({0: 40, 1: 3, 2: 1}), frequencies(1000, 30, 2, 3)
    plain, fused = (QueryVectorTracker("tfidf", 2, fusion=on).query(sample, known) for on in (False, True))
    assert plain[0].tolist() == fused[0].tolist() == [0, 1]
    assert (fused[1][1] / fused[1][0]) / (plain[1][1] / plain[1][0]) == pytest.approx(2.5)


def test_the_vote_refuses_a_document_that_one_heavy_term_lets_through():
    query = np.arange(4), np.array([0.85, 0.3, 0.3, 0.3])
    lone, spread = [1, 0, 0, 0, 0], [0.4, 0.45, 0.45, 0.45, 0.48]
    similarities = Similarities(csr_array(np.array([lone, spread, [0, 0, 0, 0, 1]])))
    assert (similarities.cosine(*query) > 0.8).tolist() == [True, False, False]
    assert not (similarities.double_filter(*query) > 0.8).any()
    assert (similarities.double_filter(*query) > 0.7).tolist() == [True, True, False]


@pytest.mark.parametrize("tracker", TRACKERS, ids=repr)
def test_every_tracker_follows_each_story_from_its_first_document(tracker):
    texts, labels = zip(*((text, i) for i, own in enumerate(STORIES.values()) for text in own), strict=True)
    found = Tokeniser().tokenise([Document(text=text) for text in texts])
    stories = [found.tokens.take(np.array([labels.index(label)])) for label in range(len(STORIES))]
    matched = decisions(tracker, stories, Collection(found.tokens, found.frequencies(), np.array(labels)))
    assert (matched == (np.array(labels)[:, None] == np.arange(len(STORIES)))).all()


DOCUMENTS = st.lists(
    st.dictionaries(st.integers(0, 9), st.integers(1, 255), max_size=6), min_size=1, max_size=8
)


@pytest.mark.filterwarnings("error")
@given(DOCUMENTS, st.lists(DOCUMENTS, min_size=1, max_size=3), st.sampled_from(TRACKERS))
def test_a_score_is_in_range_and_owes_nothing_to_other_stories(documents, stories, tracker):
    stored = tokens(*documents)
    known = frequencies(len(documents), *np.bincount(stored.term_ids, minlength=10))
    collection = Collection(stored, known, np.arange(len(documents)) // 2)
    scores = tracker.scores([tokens(*samples) for samples in stories], collection)
    assert scores.shape == (len(documents), len(stories))
    assert ((scores >= 0) & (scores <= 1.0001)).all()
    assert scores[:, -1] == pytest.approx(tracker.scores([tokens(*stories[-1])], collection)[:, 0], abs=1e-4)
