from datetime import UTC, date, datetime, timedelta, timezone
from email.utils import format_datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topictide.collect.times import find_time, parse_time

SHANGHAI = ZoneInfo("Asia/Shanghai")
NOW = datetime(2020, 1, 2, 12, tzinfo=SHANGHAI)
MOMENTS = st.datetimes(datetime(1975, 1, 1), datetime(2033, 1, 1)).map(
    lambda at: at.replace(microsecond=0, fold=0)
)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("2016/6/29 15:07:41", "2016-06-29T15:07:41"),
        ("2019年11月16日 10:00", "2019-11-16T10:00:00"),
        ("2019年11月16日 星期六 下午3点05分", "2019-11-16T15:05:00"),
        ("2019/11/16 上午 12:30:00", "2019-11-16T00:30:00"),
        ("二〇一九年十一月二十六日", "2019-11-26"),
        ("２０１９．１１．１６　１０：００", "2019-11-16T10:00:00"),
        ("༢༠༡༩ལོའི་ཟླ་༡༡པའི་ཚེས་༡༦ཉིན།", "2019-11-16"),
        ("2020년 3월 4일", "2020-03-04"),
        ("2019.11.16", "2019-11-16"),
        ("2019-11-1610:00", "2019-11-16T10:00:00"),
        ("2019-11-16 24:00", "2019-11-17T00:00:00"),
        ("20191116T100500Z", "2019-11-16T10:05:00+00:00"),
        ("Sat, 16 Nov 2019 10:00:00 -0000", "2019-11-16T10:00:00+00:00"),
        ("Sat, 16 Nov 19 10:00 GMT+8", "2019-11-16T10:00:00+08:00"),
        ("Sat Nov 16 10:00:00 CST 2019", "2019-11-16T10:00:00"),
        ("November 16th, 2019 at 3 p.m. EST", "2019-11-16T15:00:00-05:00"),
        ("10:05 AM, Sept. 6, 2019", "2019-09-06T10:05:00"),
        ("16-Nov-19", "2019-11-16"),
        ("13/04/2024", "2024-04-13"),
        (43785, "2019-11-16"),
        (43785.75, "2019-11-16T18:00:00"),
        (20191116, "2019-11-16"),
        (1573869600, "2019-11-16T02:00:00+00:00"),
        ("1573869600123", "2019-11-16T02:00:00+00:00"),
        (date(2019, 11, 16), "2019-11-16"),
        ("3小时前", "2020-01-02T01:00:00+00:00"),
        ("半小时前", "2020-01-02T03:30:00+00:00"),
        ("two words, 2 days ago", "2019-12-31"),
        ("昨天 18:00", "2020-01-01T18:00:00"),
        ("12月30日 08:00", "2019-12-30T08:00:00"),
    ],
)
def test_stated_times(value, expected):
    assert parse_time(value, now=NOW).isoformat() == expected


@pytest.mark.parametrize(
    "value",
    [
        "",
        None,
        True,
        0,
        2019,
        float("nan"),
        "3732-01-01",
        "3732年1月1日",
        "2019-02-30",
        "1970-01-01",
        "03/04/2024",
    ],
)
def test_what_is_not_a_time(value):
    assert parse_time(value, now=NOW) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2021年7月4日（星期日）香港時間9時05分", "2021-07-04T09:05:00+08:00"),
        ("2021年7月4日 当地时间下午3点", "2021-07-04T15:00:00"),
        ("Do, 03 Dez 2020 07:30:00 +0100", "2020-12-03T07:30:00+01:00"),
        ("mar, 11 ago 2020 07:30:00 +0200", "2020-08-11T07:30:00+02:00"),
        ("3 de enero de 2021 a las 18:00", "2021-01-03T18:00:00"),
        ("1er février 2021", "2021-02-01"),
    ],
)
def test_zones_and_months_by_name(text, expected):
    assert parse_time(text).isoformat() == expected


def test_order_and_now_are_never_guessed():
    assert parse_time("03/04/2024", order="dmy").isoformat() == "2024-04-03"
    assert parse_time("03/04/2024", order="mdy").isoformat() == "2024-03-04"
    assert parse_time("3小时前") is None


def test_only_a_time_with_no_offset_takes_the_zone():
    assert parse_time("2019-11-16 18:00").in_zone(SHANGHAI) == datetime(2019, 11, 16, 10, tzinfo=UTC)
    assert parse_time("2019-11-16T18:00Z").in_zone(SHANGHAI) == datetime(2019, 11, 16, 18, tzinfo=UTC)


def test_a_time_inside_a_line():
    assert find_time("来源：潮汐日报 2019-11-16 10:00 更新于 2019-11-17").isoformat() == "2019-11-16T10:00:00"
    assert find_time("version 1.12.13 at 192.168.1.20, 今天天气好", now=NOW) is None


@given(
    MOMENTS,
    st.sampled_from(
        [
            "{0:%Y-%m-%d %H:%M:%S}",
            "{0.year}/{0.month}/{0.day} {0.hour}:{0:%M:%S}",
            "{0.year}年{0.month}月{0.day}日{0.hour}时{0.minute}分{0.second}秒",
            "{0:%B} {0.day}, {0:%Y %I:%M:%S %p}",
            "{0:%a %b %d %H:%M:%S %Y}",
            "{0:%d.%m.%Y %H:%M:%S}",
            "{0:%Y%m%d%H%M%S}",
        ]
    ),
)
def test_a_written_time_reads_back(moment, form):
    assert parse_time(form.format(moment), order="dmy").value == moment


@given(MOMENTS, st.integers(-24, 28))
def test_an_offset_reads_back(moment, half_hours):
    moment = moment.replace(tzinfo=timezone(timedelta(minutes=30 * half_hours)))
    for value in (format_datetime(moment), moment.isoformat(), moment.timestamp() * 1000):
        assert parse_time(value).value == moment


@given(
    st.lists(st.sampled_from([*"0139-/.: +年月日前天十²٣", "2019", "12", "nov", "pm", "z", "999年前"])).map(
        "".join
    )
)
def test_no_text_raises(text):
    for stated in (parse_time(text, now=NOW), find_time(text, now=NOW)):
        assert stated is None or 1800 <= stated.in_zone(UTC).year <= 2100
