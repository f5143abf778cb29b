import pytest
from clean.sample_pages import CHINESE_HEADLINE, HEADLINE, article, chinese_article, page, paragraphs

from topictide.collect.clean.page import clean_page


@pytest.mark.parametrize(
    ("title", "heading"),
    [
        (f"{HEADLINE} - Harbour Post", ""),
        (f"Harbour Post | {HEADLINE}", f"<div>{HEADLINE}</div>"),
        ("Harbour Post", f'<h1><a href="/">Harbour Post</a></h1><h2>{HEADLINE}</h2>'),
        ("Harbour Post", f"<div><b>{HEADLINE}</b></div><div>2024-05-03 10:00</div>"),
        ("Ferry back: what you need to know", f"<h1>{HEADLINE}</h1>"),
        (HEADLINE, f"<h1><span>Exclusive</span> {HEADLINE}</h1>"),
        (HEADLINE, "<h1>River ferry returns<br>after a winter of repairs</h1>"),
    ],
    ids=["not shown", "site first", "logo", "bold over a dateline", "reworded", "badge", "broken"],
)
def test_the_title_is_the_headline_alone(title, heading):
    assert clean_page(page(f"{heading}<div>{paragraphs()}</div>", title=title)).title == HEADLINE


def test_a_chinese_title_loses_its_section_and_site():
    assert clean_page(chinese_article()).title == CHINESE_HEADLINE


def test_a_short_headline_beats_a_long_site_name():
    site = "The Harbour Post and Evening Advertiser"
    html = page(f"<h1>Ferry</h1><div>{site}</div><div>{paragraphs()}</div>", title=f"Ferry - {site}")
    assert clean_page(html).title == "Ferry"


def test_meta_tags_in_any_spelling_and_outside_the_head():
    head = '<META NAME="Description " content="Boats &amp;amp; fares"><link rel="Canonical" href="/ferry">'
    cleaned = clean_page(
        article(head=head, after='<meta name="KeyWords" content="渡口，ferry; river boats,ferry,">')
    )
    assert cleaned.description == "Boats & fares"
    assert cleaned.keywords == ("渡口", "ferry", "river boats")
    assert cleaned.canonical_url == "/ferry"


def test_spaces_separate_only_chinese_keywords():
    assert clean_page(article(head='<meta name="keywords" content="渡口 通航">')).keywords == ("渡口", "通航")
    assert clean_page(article(head='<meta name="keywords" content="river ferry">')).keywords == (
        "river ferry",
    )
