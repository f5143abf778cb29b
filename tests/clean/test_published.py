from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from clean.sample_pages import article, chinese_article

from topictide.collect.clean.page import clean_page

NOW = datetime(2024, 5, 6, 12, 0, tzinfo=ZoneInfo("Asia/Shanghai"))


def published(html, **options):
    stated = clean_page(html, **options).published
    return stated and stated.isoformat()


def declaring(value):
    return f'<meta property="article:published_time" content="{value}">'


@pytest.mark.parametrize(
    ("dateline", "expected"),
    [
        ("2019年11月16日 10:00 来源：青川日报", "2019-11-16T10:00:00"),
        ("2019.11.16", "2019-11-16"),
        ("２０１９－１１－１６", "2019-11-16"),
        ("更新时间：2019-11-18 08:00 发布时间：2019-11-16 10:00", "2019-11-16T10:00:00"),
        (
            "<table><tr><td>成文日期</td><td>2019-11-02</td><td>发布日期</td><td>2019-11-16</td></tr></table>",
            "2019-11-16",
        ),
        ("昨天 18:00", "2024-05-05T18:00:00"),
        ("3732-11-16", None),
        ("2031-11-16", None),
    ],
)
def test_datelines(dateline, expected):
    assert published(chinese_article(dateline), now=NOW) == expected


def test_a_relative_time_needs_the_time_of_fetching():
    html = chinese_article("3小时前")
    assert clean_page(html, now=NOW).published.value == NOW.replace(hour=9)
    assert published(html) is None


@pytest.mark.parametrize(
    ("language", "dateline", "expected"),
    [
        ("en-US", "03/04/2024", "2024-03-04"),
        ("en-GB", "03/04/2024", "2024-04-03"),
        ("en", "03/04/2024", None),
        ("es", "3 de abril de 2024", "2024-04-03"),
        ("es", "abril 3, 2024", "2024-04-03"),
        ("en", "Wednesday, April 3, 2024 at 7:32 pm", "2024-04-03T19:32:00"),
        ("ru", "3 апреля 2024, 10:15", "2024-04-03T10:15:00"),
    ],
)
def test_the_language_settles_the_date(language, dateline, expected):
    assert published(article(before=f"<div>{dateline}</div>", language=language)) == expected


@pytest.mark.parametrize(
    ("declared", "shown", "expected"),
    [
        ("2024-05-03T10:00:00+02:00", "", "2024-05-03T10:00:00+02:00"),
        ("2024-05-03", "2024-05-03 10:00", "2024-05-03T10:00:00"),
        ("2024-05-02T23:30:10Z", "2024-05-03 07:30", "2024-05-03T07:30:10+08:00"),
        ("2024-05-05 01:12:00", "2024-05-03 10:00", "2024-05-03T10:00:00"),
        ("2024-05-03 10:00:00", "2024-05-05 01:12", "2024-05-03T10:00:00"),
    ],
    ids=["offset kept", "clock added", "local day", "rebuilt later", "updated later"],
)
def test_markup_and_dateline_together(declared, shown, expected):
    assert published(chinese_article(shown, head=declaring(declared))) == expected


def test_linked_data_need_not_be_valid_json():
    head = '<script type="application/ld+json">{"datePublished": "2024-05-03T10:00:00Z",,}</script>'
    assert published(article(head=head)) == "2024-05-03T10:00:00+00:00"


def test_the_address_and_scripts_are_last_resorts():
    for path in ("2024/05/03/ferry", "2024/may/3/ferry", "202405/t20240503_17.html"):
        assert published(article(), url=f"https://example.org/{path}") == "2024-05-03"
    assert (
        published(article(head='<script>var publishTime = "2024-05-03 10:00"</script>'))
        == "2024-05-03T10:00:00"
    )


def test_dates_in_sentences_and_beside_other_articles_are_not_the_pages():
    others = '<ul><li><a href="/1">市议会再次推迟大桥项目的表决时间</a> 2024-05-01</li></ul>'
    assert (
        published(chinese_article(text="1998年7月2日，青川渡口首次通航，当天运送乘客九十人。", after=others))
        is None
    )


def test_a_time_element_that_shares_its_box_with_the_headline():
    stamp = '<time datetime="2024-05-03T09:00:00+00:00">May 3, 2024</time> by <a href="/jo">Jo</a>'
    html = f"<header><h1>Ferry is back</h1>{stamp}</header><p>The ferry runs again. It is on time.</p>"
    assert clean_page(html).published.isoformat() == "2024-05-03T09:00:00+00:00"


@pytest.mark.parametrize(
    "top",
    [
        "<div>今天是：2024年3月5日 星期二</div>",
        "<div class='date'>Tuesday, 5 March 2024</div><nav><a href='/'>Home</a></nav>",
        "<div>2024年3月5日 星期二 农历正月廿五</div><div><a href='/'>首页</a> <a href='/n'>新闻</a></div>",
        "<div>2024-03-05 10:00</div>" + "<li><a href='/a'>要闻</a></li>" * 3,
    ],
)
def test_todays_date_at_the_top_of_the_site_is_not_the_articles(top):
    story = "<h1>青川渡口恢复通航</h1><p>青川渡口今天上午恢复通航，首班渡船驶向东岸。</p>"
    assert clean_page(top + story).published is None
    assert clean_page(f"{top}<div>2024-03-01</div>{story}").published.isoformat() == "2024-03-01"
