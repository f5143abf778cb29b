import pytest

from topictide.crosslingual.glosses import gloss
from topictide.text.languages.english import stem
from topictide.text.tokens import Kind


def shared(chinese, english, kind=Kind.NAME):
    keys = gloss(stem(english.lower()), english, kind, "en").weights
    return keys.keys() & gloss(chinese, chinese, kind, "zh").weights.keys()


@pytest.mark.parametrize(
    ("chinese", "english"),
    [("地震", "earthquakes"), ("日本", "Japanese"), ("台风", "typhoon"), ("货运列车", "train")],
)
def test_words_meet_through_the_dictionary(chinese, english):
    assert shared(chinese, english, Kind.WORD)


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("科瓦连科", "Kovalenko"),
        ("蓬佩奥", "Pompeo"),
        ("多尔万", "Dorvan"),
        ("林岚汐", "Lanxi"),
        ("桐溪", "Tongxi"),
    ],
)
def test_unknown_names_meet_by_sound_or_pinyin(chinese, english):
    assert shared(chinese, english)
    assert not shared(chinese, "Smithers")


def test_what_the_dictionary_says_of_a_name_is_no_gloss():
    assert shared("长沙", "Changsha")
    assert not shared("长沙", "capital", Kind.WORD)
