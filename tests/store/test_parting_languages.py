import pytest

from topictide.api import open_workspace

SHIP_ZH = "货轮“长赐号”在苏伊士运河搁浅，埃及运河管理局派出8艘拖船救援，369艘船只等待通航。"
SHIP_EN = (
    "The cargo ship Ever Given runs aground in the Suez Canal. Egypt sends 8 tugboats, and 369 ships wait."
)
OTHERS = [
    "Chess final ends in a draw",
    "A bakery revives an old loaf",
    "地铁三号线今日开通",
    "果农喜迎苹果丰收",
]


@pytest.mark.slow
def test_a_parted_side_joins_no_other_topic_of_the_language_that_it_left(workspace):
    news = open_workspace(workspace.folder)
    stray, _, english, *_ = news.add([OTHERS[3], OTHERS[2], SHIP_EN, *OTHERS[:2]])
    news.merge(stray, english)
    news.split(news.resolve(english), language="en")
    (chinese,) = news.add([SHIP_ZH])
    assert [topic.documents for topic in news.topics() if topic.topic_id == chinese] == [[6]]
    news.undo(2)
    assert [1, 3, 6] in [topic.documents for topic in news.topics()]
