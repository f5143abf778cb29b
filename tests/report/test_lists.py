from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topictide.report.subject import subject
from topictide.report.trend import MOST_COLUMNS, columns
from topictide.report.wording import Wording
from topictide.scope import Span

ZONE = ZoneInfo("Asia/Shanghai")


def ids(topics):
    return [topic.topic_id for topic in topics]


def test_new_rising_and_fading(archive):
    for topic, (before, now) in {
        1: (30, 30),
        2: (2, 25),
        3: (30, 0),
        4: (0, 6),
        5: (0, 1),
        6: (0, 3),
    }.items():
        archive.add(topic, "2024-03-04 10:00", before)
        archive.add(topic, "2024-03-05 10:00", now)
    archive.add(6, None, collected="2024-03-01")
    archive.add(7, None, 9, collected="2024-03-05 09:00")
    report = archive.report("day", "2024-03-05")
    assert (ids(report.new), ids(report.rising), ids(report.fading)) == ([4], [2], [3])
    assert [Wording(report).change(topic) for topic in report.hot] == ["=", "▲1", "new", "", "new"]


def test_nothing_is_new_when_there_is_no_past(archive):
    archive.add(1, "2024-03-04 10:00", 5)
    for report in (archive.report("day", "2024-03-04"), archive.report()):
        assert (ids(report.hot), report.new, report.rising, report.has_past) == ([1], [], [], False)


def test_related_topics_fold_under_the_hottest_and_keep_their_ranks(archive):
    for topic in range(1, 6):
        archive.add(topic, "2024-03-04 10:00", 10 - topic)
    for pair in ((1, 2), (1, 3), (3, 4)):
        archive.put("links", topic_id=pair[0], related_topic_id=pair[1], similarity=0.5)
    archive.put("links", topic_id=1, related_topic_id=4, similarity=0.2)
    groups = archive.report(settings={"top": 2}).groups
    assert [(leader.rank, [t.rank for t in related]) for leader, related in groups] == [(1, [2, 3]), (4, [])]


def test_one_story_takes_one_place_among_the_new(archive):
    archive.add(9, "2024-03-03 10:00")
    for topic in range(1, 8):
        archive.add(topic, "2024-03-04 10:00", 10 - topic)
    archive.put("links", topic_id=1, related_topic_id=2, similarity=0.5)
    assert ids(archive.report("day", "2024-03-04").new) == [1, 3, 4, 5, 6]


def test_a_period_shows_its_own_news_beside_the_title(archive):
    archive.add(1, "2024-03-01 10:00", title="Games open", text="The games opened on Friday.")
    archive.add(1, "2024-03-09 10:00", title="Closing night", text="Call 13812345678 about lost bags.")
    archive.put("descriptions", topic_id=1, title="The games", summary="They opened.", is_routine=False)
    (day,), (whole,) = archive.report("day", "2024-03-09").hot, archive.report().hot
    assert (day.full_title, day.summary) == ("The games » Closing night", "Call 138******** about lost bags.")
    assert (whole.full_title, whole.summary) == ("The games", "They opened.")


@pytest.mark.parametrize(
    ("title", "place"),
    [("建议B市柳湾新城小区增加路灯", "B市柳湾新城小区"), ("投诉B2区桐溪花园捆绑销售车位", "B2区桐溪花园")],
)
def test_the_place_of_a_complaint_is_the_address_in_its_title(archive, title, place):
    archive.add(1, "2024-03-01 10:00")
    archive.put("descriptions", topic_id=1, title=title, keywords=["车位"], is_routine=False)
    assert subject(archive.report().hot[0]) == place


def test_filters_measure_within_what_they_pass(archive):
    archive.add(1, "2024-03-04 10:00", 5, source="a", kept={"区": "东", "kind": "x"})
    archive.add(2, "2024-03-04 10:00", 3, source="b", kept={"区": "东"})
    archive.add(3, "2024-03-04 10:00", 1, source="b", kept={"区": "西"})
    archive.add(4, "2024-03-04 10:00", 1)
    assert [(t.topic_id, t.heat) for t in archive.report(sources=("b",)).hot] == [(2, 0.75), (3, 0.25)]
    assert ids(archive.report(kept={"区": "东"}).hot) == [1, 2]
    assert ids(archive.report(kept={"区": "东", "kind": "x"}).hot) == [1]


@pytest.mark.parametrize(("measure", "first"), [("heat", 1), ("likes", 2), ("sources", 3), ("burst", 4)])
def test_any_measure_can_rank(archive, measure, first):
    archive.add(1, "2024-03-03 10:00", 20)
    archive.add(1, "2024-03-04 10:00", 9, likes=1, source="a")
    archive.add(2, "2024-03-04 10:00", likes=50, source="a")
    for source in "abc":
        archive.add(3, "2024-03-04 10:00", source=source)
    archive.add(4, "2024-03-04 10:00", 6)
    top = archive.report("day", "2024-03-04", rank_by=measure).hot[0]
    assert (top.rank, top.topic_id) == (1, first)


def test_a_thin_period_shows_history_and_much_liked_messages(archive):
    for day in ("2023-01-01", "2024-01-10", "2024-03-04", "2024-05-01"):
        archive.add(1, day, likes=0)
    archive.add(2, "2024-03-05", likes=800, title="One voice")
    report = archive.report("week", "2024-03-04")
    assert report.is_sparse
    assert (report.hot[0].attention, report.hot[0].recent_count, report.hot[0].total_count) == (1, 2, 4)
    assert [article.title for article in report.liked] == ["One voice"]


def test_morning_reports_hold_each_document_once_and_note_late_ones(archive):
    archive.add(1, "2024-03-04", collected="2024-03-04 06:00")
    archive.add(2, "2024-03-04", collected="2024-03-04 15:00")
    archive.add(3, "2024-03-04 07:00", collected="2024-03-04 08:00")
    archive.add(4, "2024-03-04 05:00", collected="2024-03-04 09:00", title="Late")
    morning = Span("since", datetime(2024, 3, 4, 7, tzinfo=ZONE), datetime(2024, 3, 5, 7, tzinfo=ZONE))
    report = archive.report(morning)
    assert ids(report.hot) == [2, 3]
    assert (report.late_count, [article.title for article in report.late]) == (1, ["Late"])
    assert ids(archive.report(morning.before()).hot) == [1, 4]


def test_sources_that_were_down_in_the_period_are_noted_even_if_they_are_back(archive):
    for name, state, crawled, article, failed in (
        ("dead", "failing", 5, 1, 5),
        ("back", "ok", 5, 5, 4),
        ("back long ago", "ok", 5, 5, 2),
        ("died later", "failing", 9, 8, 9),
        ("dropped long ago", "failing", 2, 1, 2),
    ):
        days = {"last_crawled_at": crawled, "last_article_at": article, "last_failed_at": failed}
        times = {column: datetime(2024, 3, day, 3, tzinfo=ZONE) for column, day in days.items()}
        archive.put("sources", location=name, name=name, state=state, longest_gap_days=1, **times)
    report = archive.report("day", "2024-03-04")
    assert list(map(Wording(report).trouble, report.sources_down)) == [
        "dead: cannot be fetched",
        "back: failed on 4 Mar 2024 03:00, and is back",
    ]


def test_watches_count_their_matches_in_the_period(archive):
    archive.add(1, "2024-03-03 10:00")
    archive.add(1, "2024-03-04 10:00", title="Matched")
    for number, name in enumerate(("quiet", "busy")):
        archive.put(
            "watches", watch_id=number, name=name, kind="keywords", keywords=[], required=[], excluded=[]
        )
    for document in (1, 2):
        archive.put("watch_matches", watch_id=1, document_id=document, score=1, is_marked=False)
    watches = archive.report("day", "2024-03-04").watches
    assert [(w.name, w.match_count, w.total_count, [a.title for a in w.articles]) for w in watches] == [
        ("busy", 1, 2, ["Matched"]),
        ("quiet", 0, 0, []),
    ]


@given(st.sampled_from(["day", "week", "month"]), st.dates(date(1980, 1, 1), date(2100, 1, 1)))
def test_periods_hold_their_day_and_follow_each_other(period, day):
    zone = ZoneInfo("America/New_York")
    span = Span.around(period, day, zone)
    assert span.first_day <= day <= span.last_day
    assert span.before() == Span.around(period, span.before().last_day, zone)


@given(st.lists(st.dates(date(1900, 1, 1), date(2100, 1, 1)), min_size=2, max_size=2).map(sorted))
def test_the_trend_always_fits(ends):
    unit, days = columns(*ends)
    assert days == sorted(set(days))
    assert len(days) <= MOST_COLUMNS
    assert days[-1] <= ends[1]
    assert days[0] <= ends[0] or unit == "year"
