import pytest
from hypothesis import given
from hypothesis import strategies as st

from topictide.report.masking import mask


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("请回电13812345678。", "请回电138********。"),
        ("1.13812345678", "1.138********"),
        ("138 1234 5678", "138 **** ****"),
        ("１３８１２３４５６７８", "１３８********"),
        ("+86 138-1234-5678", "+86 ***-****-****"),
        ("0731-88881234", "073*-********"),
        ("（010）62345678", "（01*）********"),
        ("0731—8881234", "073*—*******"),
        ("0044-20-79460958", "004*-**-********"),
        ("电话：88881234", "电话：888*****"),
        ("号43010219900307123X号", "号430***************号"),
        ("430102900307123", "430************"),
        ("call (415) 555-0123", "call (41*) ***-****"),
        ("+44 20 7946 0958", "+44 ** **** ****"),
        ("SSN 078-05-1120", "SSN 078-**-****"),
        ("13812345678/13912345678", "138********/139********"),
        ("联系138123456…", "联系138******…"),
    ],
)
def test_numbers_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "2023-08-11 18:00",
        "2019-2020年投资13000000元",
        "总额15000000000元",
        "拨打12345或110",
        "1,381,234,567",
        "0.13812345678",
        "编号1234567890123456789",
    ],
)
def test_other_numbers_are_left(text):
    assert mask(text) == text


words = st.text(st.characters(exclude_categories=["Nd", "Cs"], exclude_characters="元"), max_size=8)


@given(words, st.from_regex(r"1[3-9][0-9]{8}[1-9]", fullmatch=True), words)
def test_a_mobile_number_is_masked_among_any_words(before, number, after):
    assert mask(before + number + after) == before + number[:3] + "*" * 8 + after
