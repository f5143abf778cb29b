"""Keywords, names and routine notices, from real tokens."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topictide.describe.batch import prepare
from topictide.describe.dossier import Sample, describe
from topictide.describe.growth import grow_chinese
from topictide.describe.members import Member, Term
from topictide.describe.routine import is_routine
from topictide.describe.textrank import choose_title
from topictide.documents import Document
from topictide.text.tokeniser import Tokeniser

TOKENISER = Tokeniser()


def described(*texts):
    count = len(texts)
    found = TOKENISER.tokenise([Document(text=text) for text in texts])
    frequencies = found.frequencies()
    frequencies.document_counts[:] = 0  # Every term is as rare as any other.
    sample = Sample(
        [1],
        [0, count],
        [count],
        list(range(count)),
        [""] * count,
        list(texts),
        [None] * count,
        [1] * count,
        [1] * count,
    )
    vocabulary = [list(range(len(found.terms))), found.terms, found.words, found.kinds.tolist()]
    dossier, _ = prepare(sample, found.tokens, frequencies, lambda _: vocabulary)
    return describe(dossier)[1]


def test_chinese_fragments_are_joined_into_names():
    topic = described(
        "云浦轨道集团宣布新线开通。总经理王德岚表示，河北的乘客最多。",
        "新线由云浦轨道集团建设，连接河北。早高峰十分拥挤，高峰过后才有座位。",
        "乘客向云浦轨道集团反映，河北方向的高峰列车太少。王德岚说，将会加车。",
    )
    assert "云浦轨道集团" in topic.keywords
    assert not {"云浦", "轨道", "集团"} & set(topic.keywords)
    assert (topic.people, topic.places, topic.organisations) == (["王德岚"], ["河北"], ["云浦轨道集团"])


def test_traditional_script_finds_its_terms():
    topic = described("颱風登陸，鐵路停運。颱風帶來暴雨。", "颱風過後，鐵路恢復運行，旅客陸續返鄉。")
    assert {"台风", "铁路"} <= set(topic.keywords)
    assert "颱風" in topic.title


def test_english_keywords_are_words_and_names_are_runs_of_capitals():
    topic = described(
        "The Harbour Workers Union blamed two companies on Monday. Mayor Odile Brannock spoke in Elderbeck.",
        "Both companies met the Harbour Workers Union in Elderbeck on Monday. Later, Brannock said little.",
    )
    assert {"Harbour Workers Union", "companies"} <= set(topic.keywords)
    assert "Monday" not in topic.keywords
    assert topic.people == ["Odile Brannock"]
    assert topic.places == ["Elderbeck"]
    assert topic.organisations == ["Harbour Workers Union"]


def test_tibetan_keywords_are_whole_words():
    topic = described("དཔེ་མཛོད་ཁང་གིས་ལག་བྲིས་མ་རྙེད།", "ལག་བྲིས་མ་དེ་དཔེ་མཛོད་ཁང་དུ་ཡོད།")
    assert sorted(topic.keywords) == ["དཔེ་མཛོད་ཁང", "ལག་བྲིས་མ"]


def test_the_title_is_the_central_line_and_the_summary_does_not_repeat():
    topic = described(
        "A baker lost a cat. A flood closed the Ysel bridge overnight, the council said.",
        "A flood closed the Ysel bridge overnight. Engineers will inspect the bridge when the flood drops.",
        "The flood closed the Ysel bridge overnight. Buses avoid the flood by the hill road.",
    )
    assert topic.title.endswith("flood closed the Ysel bridge overnight")
    assert topic.summary.count("closed the Ysel bridge") == 1
    assert "Engineers" in topic.summary


@pytest.mark.parametrize(
    "form",
    [
        "截至收盘，该股报收于{0}.5元，上涨{1}%，换手率{2}%，成交量{0}{1}万手。",
        "今天白天多云，最高气温{0}度，夜间最低气温{1}度，东南风{2}级。",
        "Draw {0} of the lottery: the jackpot was {1} million, shared by {2} tickets.",
    ],
)
def test_a_form_with_changing_figures_is_routine(form):
    assert is_routine([form.format(20 + day, 10 + day, day) for day in range(6)])
    assert not is_routine([form.format(20, 10, 1) + "。" * day for day in range(6)])
    assert not is_routine([form.format(day % 2, day % 2, day % 2) + "。" * day for day in range(6)])


def test_many_people_with_one_complaint_are_not_routine():
    letters = [
        f"2020年{day}月{day}日，我住{day}栋，搅拌站离小区只有100米，每天22点还在施工。" for day in range(1, 9)
    ]
    assert not is_routine(letters)


PIECES = [
    *" \n\0。.-·་།İß1",
    "区丽发",
    "总统",
    "表示",
    "颱風",
    "Mr ",
    "Bank of ",
    "in Çava",
    "U.S.",
    "ﬁre",
    "ལག་བྲིས་མ",
    "པའི",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), min_size=1, max_size=12))
def test_any_texts_give_the_same_description_twice(texts):
    topic = described(*texts)
    assert topic == described(*texts)
    assert all(topic.keywords)
    assert len(set(topic.keywords)) == len(topic.keywords)
    assert sum(thread.document_count for thread in topic.threads) <= len(texts)


def test_a_form_with_changing_names_is_routine():
    form = (
        "{0}公告：{0}董事会审议通过回购议案，{0}将注销回购股份，独立董事发表同意意见，议案尚需股东大会批准。"
    )
    names = ["云浦", "桐溪", "岚州", "柳湾", "青岚"]
    assert described(*map(form.format, names)).is_routine
    assert not described(*(form.format("云浦") + f"{name}报道。" for name in names)).is_routine


def test_one_set_of_statistics_in_any_order_is_not_routine():
    items = [
        f"{name}，同比增长{at}.5%，环比增长{at}.7%，占比达到{at}.9%。" for at, name in enumerate("甲乙丙丁戊")
    ]
    assert not is_routine(["".join(items[at:] + items[:at]) + f"共{at}页" for at in range(5)])


def test_a_long_topic_is_named_by_what_lasts():
    days = ["射箭", "跳水", "击剑", "赛艇", "柔道", "体操", "网球", "排球", "田径", "游泳"]
    titles = [f"岚州运动会{sport}比赛产生金牌，{sport}选手刷新纪录" for sport in days]
    members = [Member(1, title, "") for title in ["岚州运动会比赛产生金牌", titles[0], *titles]]
    terms = {Term(word, word, 0): 1.0 for word in ("岚州", "运动会", "金牌", "比赛")}
    terms[Term("射箭", "射箭", 0)] = 4.0
    assert "射箭" in choose_title(members, terms, 12)[1]
    assert choose_title(members, terms, 12, for_all=True)[1] == members[0].title


@pytest.mark.parametrize("poor", ["岚州桐溪县", "桐溪县青岚江柳湾村堤防", "桐溪县18时发布青岚江洪水预警"])
def test_a_long_topic_is_not_named_by_a_bare_name_or_a_bulletin(poor):
    told = "岚州桐溪县青岚江洪水冲毁柳湾村堤防"
    members = [Member(1, title, f"{poor}。{told}。") for title in [poor, told] * 5]
    terms = {Term(word, word, 0): 1.0 for word in ("桐溪县", "青岚江")}
    assert choose_title(members, terms, 12, for_all=True)[1] == told


def test_a_keyword_does_not_end_in_half_a_word():
    assert grow_chinese("今晨预警信号升级，夜里预警信息送达", "预警", 0) == "预警"
