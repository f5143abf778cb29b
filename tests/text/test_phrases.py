import re

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topictide.text.phrases import phrase_pattern


def matches(phrase, text):
    pattern = phrase_pattern(phrase)
    found = duckdb.execute("select regexp_matches(?, ?)", [text, pattern]).fetchone()[0]
    assert found == bool(re.search(pattern, text))
    return found


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("丽发新城", "A2區麗發新城旁", True),
        ("麗發新城", "丽发\n新城", True),
        ("GDP", "今年ｇｄｐ增长", True),
        ("new york", "in New\u00a0York, today", True),
        ("flood", "Floods!", True),
        ("art", "a party", False),
        ("a.c", "abc", False),
        ("ཁ་སང་", "དང་ཁ༌སང་གི", True),
        ("ཁ་ས", "ཁ་སང", False),
        (" ", "anything", False),
    ],
)
def test_phrases(phrase, text, expected):
    assert matches(phrase, text) == expected


@given(
    st.text(st.characters(min_codepoint=33, max_codepoint=126) | st.sampled_from("臺灣台湾，Ａ"), min_size=1)
)
def test_a_phrase_finds_itself(phrase):
    assert matches(phrase, f"( {phrase} )")
