"""The checks that every method must pass."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stories import STORIES

from topictide.documents import Document
from topictide.errors import InputError
from topictide.evaluate.agreement import Agreement
from topictide.methods.catalogue import METHODS, build_method
from topictide.methods.method import Corpus

pytestmark = pytest.mark.parametrize("name", METHODS)

LABELS = [label for label, texts in STORIES.items() for _ in texts]
TEXTS = [text for texts in STORIES.values() for text in texts]
START = datetime(2026, 3, 1, tzinfo=UTC)


def dated(texts):
    return Corpus.of(
        [Document(text, published_at=START + timedelta(hours=i)) for i, text in enumerate(texts)]
    )


def method(name, count=3):
    return build_method(name, count if METHODS[name].parameter == "topic_count" else None)


def groups(topics):
    return {frozenset(np.flatnonzero(topics == topic).tolist()) for topic in set(topics)}


def test_finds_plain_stories(name):
    f1 = Agreement(LABELS, method(name).cluster(dated(TEXTS)).topics).bcubed().f1
    # Random starts may fall twice in one story.
    assert f1 >= (0.7 if name in ("k-means", "fcm") else 1)


def test_repeats_itself_and_leaves_the_corpus_alone(name):
    corpus = dated(TEXTS)
    tokens, vectors = corpus.tokens.term_ids.copy(), corpus.vectors.toarray()
    assert method(name).cluster(corpus).topics.tolist() == method(name).cluster(corpus).topics.tolist()
    assert (corpus.tokens.term_ids == tokens).all() and (corpus.vectors.toarray() == vectors).all()


def test_goes_by_time_and_not_by_row(name):
    corpus, shuffle = dated(TEXTS), np.random.default_rng(1).permutation(len(TEXTS))
    shuffled = method(name).cluster(corpus.take(shuffle)).topics
    assert groups(shuffled) == groups(method(name).cluster(corpus).topics[shuffle])


def test_a_document_with_nothing_in_common_is_alone(name):
    topics = method(name).cluster(dated(["!!!", *TEXTS, "...", "zebra quartz"])).topics
    assert np.bincount(topics)[topics[[0, -2, -1]]].tolist() == [1, 1, 1]


def test_copies_stay_together(name):
    assert set(method(name).cluster(dated([TEXTS[0]] * 40)).topics) == {0}


def test_no_documents(name):
    assert method(name).cluster(Corpus.of([])).topics.tolist() == []


def test_a_misspelt_name_lists_the_right_one(name):
    with pytest.raises(InputError, match=name):
        build_method("k-meens")


WORDS = st.sampled_from(["flood", "dam", "strike", "wage", "噪音", "搅拌站", "ཁ་སང", "the", "7", "?"])
DOCUMENTS = st.builds(
    Document,
    text=st.lists(WORDS, max_size=5).map(" ".join),
    published_at=st.none() | st.integers(0, 400).map(lambda days: START + timedelta(days)),
)


@settings(max_examples=15)
@given(documents=st.lists(DOCUMENTS, min_size=1, max_size=12), count=st.integers(1, 15))
def test_any_corpus_is_divided(name, documents, count):
    found = method(name, count).cluster(Corpus.of(documents))
    sizes = np.bincount(found.topics)
    assert len(found.topics) == len(documents)
    assert (np.diff(sizes[sizes > 0]) <= 0).all()
    if found.memberships is not None:
        compared = found.topics < found.memberships.shape[1]
        assert found.memberships.sum(axis=1) == pytest.approx(compared.astype(float), abs=1e-4)
        own = found.memberships[compared, found.topics[compared]]
        assert (own == found.memberships[compared].max(axis=1)).all()
