from hypothesis import given
from hypothesis import strategies as st

from topictide.text.numbering import END, number_words

# 一 and Ā each have a zero byte, and 𠮷 takes two units.
WORDS = st.text("a一Ā𠮷\ufeffཀ", min_size=1, max_size=3) | st.text(min_size=1).filter(lambda w: END not in w)


@given(st.lists(st.lists(WORDS)))
def test_numbers_give_the_words_back(fields):
    distinct, occurrences, sizes = number_words(fields)
    words = [word for field in fields for word in field]
    assert [distinct[number] for number in occurrences] == words
    assert distinct == list(dict.fromkeys(words))
    assert sizes.tolist() == list(map(len, fields))
