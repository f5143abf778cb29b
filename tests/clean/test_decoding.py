import pytest
from clean.sample_pages import CHINESE_TEXT, article, chinese_article

from topictide.collect.decoding import decode


@pytest.mark.parametrize("sign", "»·üé£©’😀😍")
def test_a_utf8_page_with_one_character_beyond_ascii(sign):
    html = f"<title>Flood</title><p>The river rose on Monday {sign}. Homes were flooded.</p>"
    assert decode(html.encode()) == html


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_page_that_ends_in_the_middle_of_a_character(encoding):
    assert CHINESE_TEXT in decode(f"{chinese_article()}完".encode(encoding)[:-1])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark(encoding):
    for html in article(), chinese_article():
        assert decode(f"\ufeff{html}".encode(encoding)) == html
