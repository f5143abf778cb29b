import pytest
from clean.sample_pages import HEADLINE, TEXT, article, page, paragraphs
from hypothesis import given, settings
from hypothesis import strategies as st

from topictide.collect.clean.page import MAX_TAGS, check_selectors, clean_page

PIECES = [
    *(
        f"<{end}{tag}>"
        for tag in ("div", "p", "h1", "b", "table", "td", "li", "title", "article", "nav")
        for end in ("", "/")
    ),
    *(
        "<br>",
        "<a href=/>",
        "</a>",
        "<frameset>",
        "<html hidden>",
        "<time datetime=x>",
        "<meta name content>",
    ),
    *(
        "2024-05-03 10:00",
        "9999-12-31T23:59:59Z",
        "3小时前",
        "&#xe600;",
        "\ud800",
        "\x00",
        " ",
        "-",
        HEADLINE,
        TEXT,
    ),
]


def test_selectors_override_what_is_found():
    after = '<div id="a"><i>Other title</i><div><p>One.</p></div><p>Two.</p>'
    after += '<u title="2024-05-03 10:00"></u></div>'
    cleaned = clean_page(
        article(after=after), selectors={"title": "#a i", "text": "#a div, #a p", "time": "#a u"}
    )
    assert (cleaned.title, cleaned.text, cleaned.is_article) == ("Other title", "One.\nTwo.", True)
    assert cleaned.published.isoformat() == "2024-05-03T10:00:00"


def test_selectors_that_match_nothing_are_passed_over():
    assert clean_page(article(), selectors={"title": "#a", "text": "#a", "time": "#a"}) == clean_page(
        article()
    )


@pytest.mark.parametrize(("selectors", "named"), [({"body": "p"}, "body"), ({"text": "p["}, r"p\[")])
def test_a_mistaken_selector_is_named(selectors, named):
    with pytest.raises(ValueError, match=named):
        check_selectors(selectors)


@pytest.mark.parametrize("tag", ["<div>", "<b>", "<table><td>"])
def test_deep_nesting_loses_no_text(tag):
    assert TEXT in clean_page(page(f"<h1>{HEADLINE}</h1>" + tag * 5000 + paragraphs())).text


def test_a_page_past_the_limit_is_refused():
    assert clean_page("<p>x" * (MAX_TAGS + 1)).reason == "page too large"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=40).map("".join))
def test_any_markup_gives_a_consistent_page(html):
    cleaned = clean_page(html)
    assert cleaned.is_article == (cleaned.reason is None)
    assert cleaned.text or not cleaned.is_article
    assert b"\x00" not in (cleaned.title + cleaned.text).encode()
