import pytest
from clean.sample_pages import (
    CHINESE_TEXT,
    HEADLINE,
    PARAGRAPHS,
    article,
    chinese_article,
    links,
    page,
    paragraphs,
)

from topictide.collect.clean.page import clean_page

TIBETAN_HEADLINE = "གཙང་པོའི་གྲུ་ཁ་བསྐྱར་དུ་སྒོ་ཕྱེས།"
TIBETAN_TEXT = "དེ་རིང་སྔ་དྲོ་གཙང་པོའི་གྲུ་ཁ་བསྐྱར་དུ་སྒོ་ཕྱེས་ནས་འགྲུལ་པ་དགུ་བཅུ་ཤར་ངོགས་སུ་བསྐྱལ།"
TEASERS = "".join(
    f'<div><h3><a href="/{n}">{HEADLINE}</a></h3><p>{text}</p></div>' for n, text in enumerate(PARAGRAPHS)
)
POST = f'<div class="floor"><div><a href="/u">reader</a></div><div>2024-05-03 10:15</div>{paragraphs()}</div>'
FULL_ENTRY = f'<div><h2><a href="/1">{HEADLINE}</a></h2>{paragraphs() * 2}</div>'
SCRIPTED_ROW = '<tr onclick="show(1)"><td>关于青川渡口调整夏季航班时刻的公告</td><td>2024-05-03</td></tr>'


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (page(f"<h1>News</h1>{links()}<p>{PARAGRAPHS[0]}</p>", title="News"), "index page"),
        (page(f"<h1>News</h1><div>{TEASERS}</div>", title="News"), "index page"),
        (page(f"<div>{paragraphs()}</div>{links(60)}", title="Harbour Post"), "index page"),
        (page(FULL_ENTRY * 4, title="A harbour diary"), "index page"),
        (page(f"<h1>公告</h1><table>{SCRIPTED_ROW * 15}</table>", title="公告"), "index page"),
        (page(f"<h1>{HEADLINE}</h1><div>{POST * 4}</div>"), "forum page"),
        (
            page("<h1>Sorry</h1><p>The page that you asked for could not be found.</p>", title="Sorry"),
            "error page",
        ),
        (page(f"<p>对不起，您访问的页面不存在或已被删除！</p>{links()}", title="青川新闻网"), "error page"),
        (page(f"<h1>{HEADLINE}</h1><p>Please sign in to continue reading this story.</p>"), "login wall"),
        (page("<h1>Members</h1><form>Name <input> Password <input type=password></form>"), "login wall"),
        (page("<p>Checking your browser before you go on.</p>", title="One moment"), "robot check"),
        ('<title>Post</title><div id="app"></div><script src="app.js"></script>', "needs JavaScript"),
        (page(f"<h1>{HEADLINE}</h1><img src=a.jpg>"), "too little text"),
        ("", "too little text"),
        ("%PDF-1.7\n" + PARAGRAPHS[0] * 9, "not a web page"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_pages_that_are_not_articles(html, reason):
    cleaned = clean_page(html)
    assert (cleaned.is_article, cleaned.reason) == (False, reason)


@pytest.mark.parametrize(
    "html",
    [
        article(after=links(80)),
        article(inside="<p>Readers must log in to see the timetable, or get an error 404.</p>"),
        page(f"<h1>{HEADLINE}</h1><div><p>{PARAGRAPHS[0]}</p></div>{links(40)}"),
        chinese_article("2024-05-03", after=links(40)),
        chinese_article("2024-05-03", text=f"{CHINESE_TEXT}乘客登录后可查看船期。"),
        page(
            "<h1>停水通知</h1><div>发布日期：2024-05-03</div><p>因管道检修，东岸片区明日停水一天。</p>"
            + links(),
            title="停水通知",
        ),
        page(f"<h1>{TIBETAN_HEADLINE}</h1><div><p>{TIBETAN_TEXT}</p></div>{links()}", title=TIBETAN_HEADLINE),
        f"<p>{CHINESE_TEXT}</p>",
        chinese_article(f"2024-05-03{links(6)}"),
        "<h1>停水通知</h1><p>因管道检修，东岸片区明日停水一天。</p>" + '<p><a href="/">返回</a></p>' * 2,
    ],
    ids=[
        "many links",
        "about errors",
        "brief",
        "Chinese brief",
        "about logins",
        "notice",
        "Tibetan",
        "bare",
        "links first",
        "undated notice",
    ],
)
def test_articles_are_kept_however_short(html):
    cleaned = clean_page(html)
    assert (cleaned.is_article, cleaned.reason) == (True, None)


def test_a_tibetan_article_keeps_its_signs_and_date():
    body = f"<h1>{TIBETAN_HEADLINE}</h1><div>༢༠༢༤ལོའི་ཟླ་༥ཚེས་༣ཉིན།</div><div><p>{TIBETAN_TEXT}</p></div>"
    cleaned = clean_page(page(body, title=f"{TIBETAN_HEADLINE}_གསར་འགྱུར།"))
    assert (cleaned.title, cleaned.text) == (TIBETAN_HEADLINE, TIBETAN_TEXT)
    assert cleaned.published.isoformat() == "2024-05-03"
