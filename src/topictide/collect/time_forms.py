"""The ways of writing a time, as patterns over lower-case text with ASCII digits."""

import re
from collections.abc import Iterable

_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:3]: number for number, name in enumerate(_MONTH_NAMES.split(), 1)}
# How the names of the months begin in other languages.
MONTH_STEMS = {
    "january": "jan jän ene gen ian sty led oca янв січ ян ιαν يناير जनवरी",
    "february": "feb fév fev lut úno şub фев лют φεβ فبراير फरवरी फ़रवरी",
    "march": "mar mär maa már bře мар бер μαρ مارس मार्च",
    "april": "apr abr avr ápr kwi dub nis апр кві απρ أبريل ابريل अप्रैल",
    "may": "may mai mag mei maj máj kvě мая май тра μαΐ μαϊ مايو मई",
    "june": "jun juin giu jún iun cze června haz июн чер юни ιουν يونيو जून",
    "july": "jul juil lug júl iul lip července tem июл лип юли ιουλ يوليو जुलाई",
    "august": "aug ago aoû agu sie srp ağu авг сер αυγ أغسطس अगस्त",
    "september": "sep set sze wrz zář eyl сен вер сеп σεπ سبتمبر सितंबर सितम्बर",
    "october": "oct okt ott out paź říj eki окт жов οκτ أكتوبر अक्टूबर",
    "november": "nov noi lis kas ноя лис ное νοε نوفمبر नवंबर नवम्बर",
    "december": "dec dez déc dic des gru pro ara дек гру δεκ ديسمبر दिसंबर दिसम्बर",
}

# Hours east of UTC. CST and IST each name several zones, so they are left to the source's setting.
ZONES = {
    **{"z": 0, "ut": 0, "utc": 0, "gmt": 0, "wet": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3},
    **{"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "msk": 3},
    **{"hkt": 8, "sgt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13},
}
UNIT_SECONDS = {
    unit: seconds
    for seconds, units in {
        1: "秒 秒钟 秒鐘 s sec second",
        60: "分 分钟 分鐘 m min minute",
        3600: "小时 小時 钟头 h hr hour",
        86400: "天 d day",
        7 * 86400: "周 週 星期 w week",
        30 * 86400: "月 mo month",
        365 * 86400: "年 y yr year",
    }.items()
    for unit in units.split()
}
DAYS_BACK = {"今天": 0, "今日": 0, "today": 0, "昨天": 1, "昨日": 1, "yesterday": 1, "前天": 2}
EVENING = ("晚上", "晚", "傍晚", "夜间")

PLAIN_CHARACTERS = str.maketrans("༠༡༢༣༤༥༦༧༨༩‐–—−∶", "0123456789----:", "\u200b\u200e\u200f")
CHINESE_DIGITS = str.maketrans("〇○零一二两兩三四五六七八九", "00012223456789")
CHINESE_NUMBER = re.compile("[〇○零一二两兩三四五六七八九十]{1,4}(?=[年月日号號时時点點分秒天周週个個小])")


def _any(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_MONTH = rf"(?<![a-z])(?P<month>{_any([*_MONTH_NAMES.split(), *MONTHS, 'sept'])})(?![a-z])\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
# Markup that is stripped can leave a date and its time with nothing between them.
_END = r"(?:(?!\d)|(?=\d\d:\d\d))"
_WEEKDAY = r"\(?(?:(?:星期|周|週)[1-6一二三四五六日天]|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?)\)?"
# Words before a time that say whose clock it is. Those of CHINA_TIME mean UTC+8.
CHINA_TIME = re.compile("(?:北京|香港|本港|澳[门門]|[台臺][北湾灣]|新加坡)[时時][间間]")
_PLACE_TIME = rf"\(?(?:{CHINA_TIME.pattern}|[当當本]地[时時][间間])\)?:?"
_GAP = rf"(?:[\s,|@·•/_t-]|at|on|um|às|à|a\slas|alle|{_WEEKDAY}|{_PLACE_TIME}){{0,8}}"
_CLOCK = rf"""
    (?P<part>{_any(["上午", "早上", "凌晨", "中午", "下午", *EVENING])})?\s?
    (?P<hour>\d\d?)
    (?:\s?[:时時点點]\s?(?P<minute>\d\d?)分?(?:(?:\s?:\s?|(?<=分))(?P<seconds>\d\d?)(?:[.,]\d{{1,9}})?秒?)?
      |[时時点點]|(?=\s?[ap]\.?m\b))
    (?!\d)(?:\s?(?P<half>[ap])\.?m\b\.?)?
    (?:\s{{0,2}}\(?(?P<zone>{_any(ZONES)})(?![a-z]))?
    (?:\s?(?P<sign>[+-])(?P<hours>0\d|1[0-4]|(?<=[tc][+-])\d)(?::?(?P<minutes>00|30|45))?(?![\d:]))?
"""

ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.+Z-]*)?|\d{8}T\d{4}[\d:.+Z-]*", re.ASCII)
# The commonest form in Chinese exports, which is worth a short cut.
SLASHED = re.compile(r"(\d{4})[/-](\d\d?)[/-](\d\d?) (\d\d?):(\d\d)(?::(\d\d))?", re.ASCII)
NUMBER = re.compile(r"\d+(?:\.\d+)?", re.ASCII)
COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:(\d\d)(?:(\d\d)(\d\d)?)?)?")
CLOCK_AFTER = re.compile(_GAP + _CLOCK, re.VERBOSE)
CLOCK_BEFORE = re.compile(rf"(?<![\d:]){_CLOCK}(?:\s[ecmp]t)?{_GAP}$", re.VERBOSE)

# Sat Nov 16 10:00:00 +0800 2019
CLOCK_INSIDE_DATE = re.compile(
    rf"{_MONTH}\s{{1,2}}{_DAY}\s{_CLOCK}(?:\s[a-z]{{3,4}})?\s(?P<year>\d{{4}})(?!\d)", re.VERBOSE
)
UNORDERED_DATE = re.compile(
    rf"(?<!\d)(?<!\d[-/.:])(?P<first>\d\d?)([-/.])\s?(?P<second>\d\d?)\2\s?(?P<third>\d{{4}}|\d\d?){_END}"
)
FULL_DATES = (
    CLOCK_INSIDE_DATE,
    UNORDERED_DATE,
    *map(
        re.compile,
        (
            rf"(?<!\d)(?P<year>\d{{4}})\s?[-/.]\s?(?P<month>\d\d?)\s?[-/.]\s?{_DAY}{_END}",
            rf"(?<!\d)(?P<year>\d{{4}}|\d\d)\s?[年년]\s?(?P<month>\d\d?)\s?[月월]\s?{_DAY}(?:\s?[日号號일]|{_END})",
            r"(?<!\d)(?P<year>\d{4})\D{0,12}ཟླ\D{0,6}(?P<month>\d\d?)\D{0,10}ཚེས\D{0,3}(?P<day>\d\d?)(?:\D?ཉིན།?)?",
            r"(?<!\d)(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?=[\st]\d\d?:\d\d)",
            rf"(?<!\d)(?P<year>\d{{4}})[-/\s]{_MONTH}[-/\s]{_DAY}(?![\d:])",
            rf"(?<![\d:]){_DAY}(?:\sof)?[-/.\s]{{0,2}}{_MONTH}[-/,\s]{{0,3}}(?P<year>\d{{4}}|\d\d(?![:,]))(?!\d)",
            rf"{_MONTH}[-/\s]{{0,2}}{_DAY}[-/,\s]{{1,3}}(?P<year>\d{{4}}){_END}",
        ),
    ),
)
FOREIGN_DATES = (
    re.compile(
        r"\b(?P<day>\d\d?)(?:\.|er)? (?:de )?(?P<month>[^\s\d,.]{2,12})\.?,? (?:del? )?(?P<year>\d{4})"
    ),
    re.compile(r"\b(?P<month>[^\s\d,.]{3,12})\.? (?P<day>\d\d?), (?P<year>\d{4})"),
)
YEARLESS_DATES = tuple(
    map(
        re.compile,
        (
            rf"(?<![\d年])(?P<month>\d\d?)\s?月\s?{_DAY}\s?[日号號]",
            r"(?<![\d/.-])(?P<month>\d\d?)[-/](?P<day>\d\d?)(?=\s\d\d?:\d\d)",
            r"^(?P<month>\d\d)-(?P<day>\d\d)$",
            rf"{_MONTH}\s{_DAY}(?!\w)",
            rf"(?<![\d:]){_DAY}\s{_MONTH}",
        ),
    )
)
AGO = re.compile(
    rf"(?<!\d)(?P<count>\d{{1,3}}|半|\ban?)\s?[个個]?(?P<unit>{_any(UNIT_SECONDS)})(?:[以之]?前|s?\sago\b)"
)
NAMED_DAY = re.compile(rf"(?:{_any(DAYS_BACK)})(?:$|(?={_GAP}(?:[上下中]午|晚上|凌晨)?\s?\d\d?[:时時点點]))")
JUST_NOW = re.compile(r"(?:刚刚|剛剛|刚才|just now)$")
