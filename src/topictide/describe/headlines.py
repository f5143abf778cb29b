"""A line that stands for a document: its title, or the opening clauses that say what happened."""

import re
from itertools import pairwise

from topictide.describe.sentences import (
    CREDIT,
    LABEL,
    PURPOSE,
    SHORTEST_TITLE,
    sentences,
    split_opening,
    tidy,
)
from topictide.text.posts import plain_words
from topictide.text.scripts import HAN, HAS_HAN, TIBETAN

# Characters in a headline cut from Chinese text. Longer says more, and fits a table worse.
LENGTH = 40
# English and Tibetan take about this many characters to say what one Chinese character does.
SPELT_OUT = 3

WORD = re.compile(rf"[\w{TIBETAN}]+")
_PART_OF_DAY = "[上中下]午|凌晨|清晨|傍晚|深夜|夜[间里]"
_TIME = (
    r"(?:(?:当地|北京)时间|截[至止]到?|[今昨本去][天日晚年周月]|近[日期]|日前|最近|不久前|前不久|[目当]前|眼下|连日来|近年来|以来"
    rf"|{_PART_OF_DAY}|[早晚][上间]?|[\d:： ]+[年月日号时点分][许起底初]?|\d+[:：]\d\d)++"
)
ASIDE = re.compile(r" ?[（(][^（()）]{0,40}[）)]|(?<=，)(?:近[日期]|日前|目前|最近)，")
# Clauses that say when, or who reported it, and not what happened.
LEAD_IN = re.compile(
    rf"(?:{LABEL})*+"
    r"(?:(?:另?根?据|综合|来自)[^，,]{0,30}(?:报道|消息|悉|了解|介绍|通报|披露|显示)称?[，,：:] ?"
    r"|[^，,]{0,24}(?:获悉|了解到|日报道|日消息|之际)[，,] ?|\w{2,4}消息：|据[^，,]{2,20}[，,]"
    r"|(?:在[^，,]{4,40}[上中]|(?:根据|按照|针对|[对关]于|经)[^，,]{2,40})[，,](?=.{15})"
    rf"|(?:{PURPOSE}|伴?随着)[^，,]{{4,40}}[，,](?=.{{15}})"
    rf"|{_TIME}[，,] ?|近日(?!来)"
    rf"|(?:当地时间)?(?:\d+月)?\d+日(?:{_PART_OF_DAY}|晚间?)?(?![至到起是的以和及])(?=[{HAN}]))*"
)
# A title that lost its line break ends where the article starts: with a time, a purpose or a quotation that
# no word leads up to, or with a byline.
RUN_ON = re.compile(
    r"[近今昨日连当北\d](?<![于在至到止从自的是了和及对、，,：:\d年月间-].)"
    r"(?:前|日来|(?:[地京]时间)?[\d年月]*日[\d至日时分许上中下午晚凌晨]*)(?:以来|起)?[，,]"
    r"|(?<![成作认因称行以较极更最是，,；：将并也还])为(?:了|进一步|深入|切实|贯彻|有效|增强|庆祝|弘扬)"
    r"|(?<![：:，,说称道示是了的“”])“(?=[^”]{4,}?[，！？][^”]{8})"
    r"|(?:..(?:新闻|[晚日时]报网?|网))?(?<!见习)(?:记者|通讯员)[ ：]"
)
CLAUSE_END = re.compile(rf"[，；;]|,(?!\d)| [—–-]+ |(?<=[{HAN}]) (?=[{HAN}])")
_SPEECH = "表示|指出|显示|介绍|[宣公]布|透露|披露|强调|预计|获悉|报道|消息|[称说]"
# A line that ends in a verb of speech, a time, or a clause that only prepares the next one.
UNFINISHED = re.compile(
    rf"(?:{_SPEECH}|影响|[后时中下的：:…]|[，,].{{0,6}}|\d[日分])$"
    r"|(?:^|[，,：])(?:在|[根依]?据|按照|针对|[对关鉴]于|[由受]|因为?|为了?|伴?随着|自从?|截[至止]|经过?|通过|不仅|尽管|虽然|如果|作为)"
    r"[^，,：]{0,24}$"
)
SPEAKER = re.compile(rf"[^。]{{2,60}}?(?:{_SPEECH})[，：] ?(?=.{{15}})")
UNCLOSED = re.compile("“[^”]*+$|《[^》]*+$|【[^】]*+$|（[^）]*+$")
# How a line ends that was cut short, or that asks and does not tell.
CUT_SHORT = re.compile(
    rf"(?:[…：:？?]|[！？，]\w{{1,5}}| [{HAN}]{{1,3}}！?| (?:an?|and|at|by|for|in|of|on|the|to|via|with))$"
)
# Words said twice, most often because a title has run into its article.
STUTTER = re.compile(rf"([{HAN}]{{4}}).*\1|(?:^|：)([{HAN}]{{2}})[{HAN}]+(?<![在对于原了年的和与向])\2")
# What parts a page's title from its site's name, its section and its tags.
TITLE_PARTS = re.compile(r" ?[|｜丨] ?| [-–] |(?<![A-Za-z0-9])_")
PERSONAL = re.compile(r"我(?![国军省市县区校院])|\b(?:I|[Mm]y)\b")
# A line that tells of the reporting or of the calendar, and not of what happened.
ABOUT_ITSELF = re.compile(r"记者(?:深入|走[进访]|探访|采访|来到)|^(?:今天|[\d月]+日)是")
# A line that starts so depends on what came before it.
DEPENDENT = re.compile(
    r"[该这此其他她它但而且也又为称“\"]|[一二三]是|如何|本[次期]|公司|目前|不过|同时|对此|随后"
    r"|(?:He|She|It|They|This|That|But|And|We|How|Why|What)\b"
)


def headline(title: str | None, text: str | None) -> str:
    """The document's title or, where it has none, a short sentence from the start of its text."""
    if line := clean_title(title or ""):
        return line
    carried, body, _ = split_opening(text or "")
    return carried or next(map(shorten, sentences(body, 1)), "")


def clean_title(title: str) -> str:
    """A title as one line of plain words."""
    return clip(tidy(plain_words(title[:1000])), 2 * room(title)) if title else ""


def main_part(title: str) -> str:
    """A title without the much shorter parts around it, such as its site's name."""
    *others, longest = sorted(TITLE_PARTS.split(title), key=len)
    is_main = others and len(longest) >= max(room(title) // 5, 3 * len(others[-1]) // 2)
    return longest if is_main else title


def is_chinese(text: str) -> bool:
    return bool(HAS_HAN.search(text, 0, 60))


def room(text: str, chinese_characters: int = LENGTH) -> int:
    """Convert a length in Chinese characters to a length in the script of this text."""
    return chinese_characters if is_chinese(text) else chinese_characters * SPELT_OUT


def shorten(sentence: str) -> str:
    """Cut a sentence down to its first clauses that say what happened."""
    plain = ASIDE.sub("", sentence).replace("...", "…")
    lead_in = LEAD_IN.match(plain)
    plain = plain[lead_in.end() if lead_in else 0 :].strip(" 。.，；：（#") or sentence
    if run_on := RUN_ON.search(plain, SHORTEST_TITLE, 2 * LENGTH):
        # A short title is often only a subheading, and says less than the sentence that follows it.
        is_subheading = run_on.start() < LENGTH // 4 and run_on[0].endswith(("，", ","))
        plain = (plain[run_on.end() :] if is_subheading else "") or plain[: run_on.start()].rstrip()
    most = room(plain)
    # A Chinese clause can stand alone. What comes before an English comma is often only the subject.
    has_clauses = most == LENGTH
    if len(plain) <= (most if has_clauses else most * 3 // 2):
        return plain
    found = CLAUSE_END.finditer(plain, most // 3 if has_clauses else most * 3 // 4, most * 3 // 2)
    # The longest that fits, else the shortest that does not.
    for end in sorted([end.start() for end in found], key=lambda end: end if end > most else -end):
        if not UNCLOSED.search(plain, 0, end) and not UNFINISHED.search(plain, max(0, end - 30), end):
            return plain[:end]
    if len(plain) > most * 3 // 2 and (speaker := SPEAKER.match(plain)):
        return shorten(plain[speaker.end() :])
    return clip(plain, most * 3 // 2)


def without_title(sentence: str) -> str:
    """A sentence without the title that has run into it."""
    run_on = RUN_ON.search(sentence, SHORTEST_TITLE, 2 * LENGTH)
    # Only a sentence's first time is a sure sign, and nothing shows where a byline ends.
    if run_on and run_on[0][-1] in "，," and "日" not in sentence[: run_on.start()]:
        return sentence[run_on.start() :]
    return sentence


def count_flaws(line: str) -> int:
    """In how many ways a line is a poor title, whatever it says."""
    most = room(line)
    return (
        bool(CUT_SHORT.search(line[-6:]) or UNCLOSED.search(line))
        + (not most // 4 <= len(line) <= most)
        + bool(DEPENDENT.match(line) or PERSONAL.search(line))
        + bool(ABOUT_ITSELF.search(line))
        + bool(CREDIT.search(line) or STUTTER.search(line) or (line.isascii() and line.isupper()))
    )


def wording(line: str) -> set[tuple[str, str]]:
    """The line's pairs of neighbouring Chinese characters, words or syllables."""
    return set(pairwise(line if is_chinese(line) else WORD.findall(line.lower())))


def is_restated(line: str, other: str) -> bool:
    """Whether a line adds next to nothing to the other."""
    pairs = wording(line)
    return 5 * len(pairs - wording(other)) <= len(pairs)


def clip(text: str, most: int) -> str:
    """Cut text to `most` characters, between words if that loses little."""
    if len(text) <= most:
        return text
    between_words = max(text.rfind(mark, most * 2 // 3, most) for mark in " ་，、")
    return text[: between_words if between_words > 0 else most - 1] + "…"
