import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topictide.documents import Document
from topictide.text.tokeniser import Tokeniser
from topictide.text.tokens import Kind, Place

TOKENISER = Tokeniser()
TEXTS = st.lists(
    st.sampled_from(["北京", "暴雨", "臺灣", "Floods", "the", " ", "。", "ཁ་སང་", "།", "3.5%", "\0", "A股"])
    | st.text(max_size=5)
).map("".join)


def table(document, column="counts", tokeniser=TOKENISER):
    found = tokeniser.tokenise([Document(text=document) if isinstance(document, str) else document])
    values = getattr(found.tokens, column).tolist()
    return {found.terms[term]: value for term, value in zip(found.tokens.term_ids, values, strict=True)}


@pytest.mark.parametrize("segmenter", ["rjieba", "jieba"])
def test_user_words_are_one_token_each(segmenter):
    tokeniser = Tokeniser(segmenter, ["冯·诺伊曼", "Edu Trust认证", "*ST舜船", "青禾新城"])
    terms = table("冯·诺伊曼获得EDU  Trust认证，＊ST舜船迁往A2区青禾新城", tokeniser=tokeniser)
    assert set(terms) == {"冯·诺伊曼", "获得", "edu trust认证", "*st舜船", "迁往", "a2", "青禾新城"}


def test_stop_words_are_dropped_in_any_form():
    tokeniser = Tokeniser(stop_words=["Flood", "暴雨"])
    assert table("The floods and 暴雨 的 bridge དང", tokeniser=tokeniser) == {"bridg": 1}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("臺灣發生地震", "台湾发生地震"),
        ("ＧＤＰ增长５．２％", "gdp增长5.2%"),
        ("ཁ༌སང༌གི༌ལོ", "ཁ་སང་གི་ལོ"),
        ("Café’s floods", "cafe flood"),
        ("地\u200b震", "地震"),
    ],
)
def test_spellings_give_the_same_terms(one, other):
    assert table(one) == table(other) != {}


def test_mixed_text_loses_no_part():
    parts = ["北京发生暴雨", "Heavy floods in Zürich", "ཁ་སང་ཆར་ཆེན"]
    assert table("".join(parts)) == {term: n for part in parts for term, n in table(part).items()}


def test_a_tibetan_word_is_a_pair_of_syllables():
    assert table("ཁ་སང་དང་ཁ་སང་གི་སྔ་ལོ།")["ཁ་སང"] == 2


def test_places_and_names_weigh_more():
    text = "bridge " + "the " * 100 + "river near Orlin and"
    document = Document("harbour", text, keywords=("crane",), description="cargo")
    weights = table(document, "weights")
    assert min(weights["harbour"], weights["crane"], weights["cargo"]) > weights["bridg"] > weights["river"]
    assert weights["orlin"] > weights["river"]


def test_capitals_that_start_a_sentence_or_fill_a_title_mark_no_name():
    places = table(Document("Heavy Rain Closes Roads", "Police came. Drivers left Orlin by night"), "places")
    assert [term for term, place in places.items() if place & Place.NAMED] == ["orlin"]


def test_words_kinds_and_languages():
    texts = ["cities in ruins", "北京的天气 is fine", "ཆར་ཆེན", "?!"]
    found = TOKENISER.tokenise([Document(text=text) for text in texts])
    assert found.languages == ["en", "zh", "bo", None]
    assert found.words[found.terms.index("citi")] == "cities"
    assert found.kinds[found.terms.index("北京")] == Kind.PLACE


@given(st.lists(TEXTS, max_size=4))
def test_a_batch_counts_as_its_documents_do_alone(texts):
    found = TOKENISER.tokenise([Document(text=text) for text in texts])
    assert np.all(found.tokens.weights >= 1)
    assert len(set(found.terms)) == len(found.terms)
    for row, text in enumerate(texts):
        one = found.tokens.take(np.array([row]))
        assert {found.terms[i]: n for i, n in zip(one.term_ids, one.counts, strict=True)} == table(text)
