import pytest
from clean.sample_pages import (
    CHINESE_TEXT,
    HEADLINE,
    PARAGRAPHS,
    TEXT,
    article,
    chinese_article,
    links,
    page,
    paragraphs,
)

from topictide.collect.clean.page import clean_page

ASIDE = "Nobody asked me, but I have a great deal to say about boats, bridges and the price of fish today."


@pytest.mark.parametrize(
    "furniture",
    [
        links(3),
        f"<figure><figcaption>{ASIDE}</figcaption></figure>",
        f'<div class="shareBar_top">{ASIDE}</div>',
        f'<div style="display: none">{ASIDE}</div>',
        f"<script>var text = '{ASIDE}'</script>",
        "<p>Advertisement</p>",
        '<p>Read more: <a href="/x">Bridge vote</a></p>',
        "<p>By Ada Quill and Tom Reed</p>",
    ],
)
def test_furniture_inside_the_text_is_dropped(furniture):
    assert clean_page(article(inside=furniture)).text == TEXT


@pytest.mark.parametrize(
    "around",
    [
        f'<div id="comments">{paragraphs([ASIDE] * 20)}</div>',
        "<div>"
        + f'<div class="c"><a href="/u">reader</a><div>10:15</div>{paragraphs([ASIDE] * 3)}</div>' * 8
        + "</div>",
        "<div>"
        + f'<div><a href="/x">Council puts off its vote on the bridge</a><p>{ASIDE}</p></div>' * 30
        + "</div>",
    ],
    ids=["named comments", "unnamed comments", "teasers"],
)
def test_longer_text_around_the_article_is_not_taken(around):
    assert clean_page(article(after=around)).text == TEXT


def test_a_misleading_name_on_the_article_itself_does_no_harm():
    html = page(f'<h1>{HEADLINE}</h1><div class="sidebar-layout share-enabled">{paragraphs()}</div>')
    assert clean_page(html).text == TEXT


def test_an_article_cut_into_boxes_is_whole():
    parts = f'<div>{paragraphs(PARAGRAPHS[:5])}</div><div class="ad">Buy</div>'
    parts += f"<div>{paragraphs(PARAGRAPHS[5:])}</div>"
    assert clean_page(page(f"<h1>{HEADLINE}</h1><div>{parts}</div>")).text == TEXT


def test_text_with_only_line_breaks_in_a_layout_table():
    html = page(
        f"<table><tr><td>{links()}</td><td><b>{HEADLINE}</b><br>{'<br>'.join(PARAGRAPHS)}</td></tr></table>"
    )
    assert clean_page(html).text == TEXT


def test_quotations_tables_and_links_within_sentences_stay():
    inside = (
        '<div class="social-embed"><blockquote><p>She floats, at last!</p></blockquote></div>'
        "<table><tr><td>Adults</td><td>2.50</td></tr></table>"
        '<p>See the <a href="/t">timetable</a> for more.</p>'
    )
    assert (
        "She floats, at last!\nAdults\n2.50\nSee the timetable for more."
        in clean_page(article(inside=inside)).text
    )


def test_a_closing_heading_ends_the_text():
    html = page(f"<h1>{HEADLINE}</h1><div>{paragraphs()}<p>Related stories</p><p>{ASIDE}</p></div>")
    assert clean_page(html).text == TEXT


def test_a_brief_wins_over_longer_small_print():
    small_print = "<div><p>免责声明：" + "本网转载的稿件仅供参考，如有异议请来函说明。" * 6 + "</p></div>"
    assert clean_page(chinese_article("2024-05-03", after=small_print)).text == CHINESE_TEXT


@pytest.mark.parametrize(
    "text",
    [
        f"{CHINESE_TEXT}</p><p>责任编辑：林小舟",
        f"{CHINESE_TEXT}</p><p>【編輯：林小舟】",
        f"文/林小舟</p><p>{CHINESE_TEXT}",
        f"青川日报记者林小舟、何远</p><p>{CHINESE_TEXT}",
        f"（记者 林小舟 通讯员 何远）{CHINESE_TEXT}",
        f"{CHINESE_TEXT}本报记者 林小舟 摄",
        f"{CHINESE_TEXT}</p><p>རྩོམ་སྒྲིག་པ། ཟླ་སྒྲོན།",
    ],
)
def test_credits_are_left_out(text):
    assert clean_page(chinese_article(text=text)).text == CHINESE_TEXT


@pytest.mark.parametrize(
    "line",
    [
        "记者了解到，渡船每天往返十二班。",
        "时间：5月6日上午9时",
        "记者：票价会涨吗？",
        "By Monday the ice had gone.",
    ],
)
def test_lines_that_only_resemble_credits_stay(line):
    assert line in clean_page(article(inside=f"<p>{line}</p>")).text


@pytest.mark.parametrize(
    "disclaimer",
    [
        "<div><p>特别声明：{0}</p><p>Notice: users upload this, and the site only stores it.</p></div>",
        "<div class='story-disclaimer'><p>{0}</p></div>",
        "<p>【免责声明】{0}</p>",
    ],
)
def test_a_disclaimer_is_not_the_text_however_short_that_is(disclaimer):
    brief = "渡口今起停航，请改乘公交。"
    ending = disclaimer.format("文章只代表作者本人的看法，网站不保证其准确，也不承担责任。")
    page = clean_page(
        f"<div><h1>青川渡口因大风停航</h1><div>2024-03-05 10:00</div><div><p>{brief}</p></div>{ending}</div>"
    )
    assert (page.text, page.is_article) == (brief, True)


def test_a_statement_that_a_report_quotes_stays():
    lines = [
        "渡口公司今天回应了涨价的传言，全文如下。",
        "郑重声明：本公司年内不会调整任何航线的票价。",
        "港务部门也表示，没有收到调价的申请。",
    ]
    assert clean_page(f"<h1>渡口公司否认涨价</h1><div>{paragraphs(lines)}</div>").text.splitlines() == lines
