"""Shortcuts in phrase search find what the plain pattern finds."""

import re

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st
from stories import STORIES

from topictide.search.phrases import containing_each
from topictide.search.signatures import sign
from topictide.text.normalise import normalise
from topictide.text.phrases import phrase_pattern

TEXTS = st.text("北京发發髮干乾幹著着⼈人𠮷 \n\u200b，aＡ1", min_size=1, max_size=12)


@given(TEXTS, st.integers(0, 11), st.integers(1, 5))
def test_a_signature_never_hides_a_match(text, start, length):
    phrase = text[start : start + length]
    if re.search(phrase_pattern(phrase), text):
        wanted, held = sign([normalise(phrase), text])
        assert ((wanted & held) == wanted).all()


def test_a_signature_tells_order_and_ignores_script():
    wanted, traditional, reversed_ = sign(["搅拌站", "旁的攪拌站", "站拌搅"])
    assert ((wanted & traditional) == wanted).all() and not ((wanted & reversed_) == wanted).all()


def test_many_phrases_find_what_each_finds_alone(store):
    texts = dict(enumerate((text for own in STORIES.values() for text in own), 1))
    store.execute(
        "insert into internal.documents by name select *, document_id as revision, 1 as run_id,"
        " false as has_time, now() as collected_at from rows",
        rows=pa.table({"document_id": list(texts), "text": list(texts.values())}),
    )
    words = sorted({word for text in texts.values() for word in text.split()})
    phrases = [*words, *(f"{word} valley" for word in words), "新城", "青禾新城", "城搅"]
    found = {phrase: ids.tolist() for phrase, ids in containing_each(store, phrases, range(2, 11)).items()}
    assert found == {
        phrase: [each for each in range(2, 11) if re.search(phrase_pattern(phrase), texts[each])]
        for phrase in phrases
    }
    assert found["Teller valley"] == [2, 3, 4]
