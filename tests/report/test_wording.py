"""The table of phrases, and the charts."""

import xml.etree.ElementTree as ET
from datetime import date
from importlib.resources import files
from string import Formatter

import pytest

from topictide import charts
from topictide.wording import LANGUAGES, Wording, phrases

FEATURES = [path.name.removesuffix(".toml") for path in files("topictide.data").joinpath("wording").iterdir()]


@pytest.mark.parametrize("feature", FEATURES)
def test_each_phrase_is_in_every_language_and_asks_for_no_more_values_than_the_english(feature):
    for name, translations in phrases(feature).items():
        forms = [form for translation in translations for form in translation.split("|")]
        blanks = [sum(field is not None for _, field, _, _ in Formatter().parse(form)) for form in forms]
        assert len(translations) == len(LANGUAGES), name
        assert max(blanks) == max(blanks[: translations[0].count("|") + 1]), name


def test_a_date_has_its_year_wherever_that_could_be_doubted():
    english, chinese = Wording("en", year=2024), Wording("zh")
    assert english.days(date(2024, 3, 4), date(2024, 4, 1)) == "4 Mar – 1 Apr"
    assert english.days(date(2023, 12, 30), date(2024, 1, 2)) == "30 Dec 2023 – 2 Jan 2024"
    assert chinese.days(date(2024, 3, 4), date(2024, 4, 1)) == "2024年3月4日 – 4月1日"


def test_columns_are_stacked_to_scale_and_their_labels_stay_text():
    svg = ET.fromstring(charts.column_chart([[10, 0], [5, 20]], [("<b>", "&"), ("2", "&")]))
    columns = [rect for rect in svg.findall("{*}rect") if rect.get("fill") in charts.COLOURS]
    heights = [float(rect.get("height")) for rect in columns]
    assert [height / heights[0] for height in heights] == pytest.approx([1, 0.5, 2], abs=0.01)
    assert float(columns[1].get("y")) + heights[1] == pytest.approx(float(columns[0].get("y")), abs=0.2)
    assert {"<b>", "&", "20"} <= {text.text for text in svg.findall("{*}text")}
