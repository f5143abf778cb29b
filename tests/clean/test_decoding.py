import pytest
from clean.sample_pages import CHINESE_TEXT, article, chinese_article

from topictide.collect.decoding import decode, decode_page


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


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        ("The miller’s wheel stopped.", "cp1252", "windows-1252"),
        ("The miller’s wheel cost €40.", "cp1252", "iso-8859-1"),
        ("朱镕桥今天通车。", "gbk", "gb2312"),
        ("屋邨嘅升降機今日停用。", "big5hkscs", "big5"),
        ("朱镕桥今天通车。", "utf-8", "gbk"),
        (CHINESE_TEXT, "gbk", "utf-8"),
        (CHINESE_TEXT, "gbk", "iso-8859-1"),
        (CHINESE_TEXT, "gbk", "big5"),
        ("市政府今天宣布，東區的大橋將在下個月通車，居民都很高興。", "big5", "gb2312"),
        (CHINESE_TEXT, "gbk", "no-such-charset"),
    ],
)
def test_valid_utf8_comes_first_then_the_label_then_detection(text, encoding, label):
    for page in (f'<meta charset="{label}"><p>{text}', f'<?xml version="1.0" encoding="{label}"?><a>{text}'):
        assert decode(page.encode(encoding)) == page
    assert decode_page(f"<p>{text}".encode(encoding), label)[0] == f"<p>{text}"


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_summary_cut_in_mid_character_damages_nothing_else(encoding):
    cut = '<meta charset="gbk"><p>摘要'.encode(encoding)[:-1]
    assert CHINESE_TEXT in decode(cut + f"</p><p>{CHINESE_TEXT}".encode(encoding))
