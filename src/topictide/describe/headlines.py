"""A line that stands for a document."""

import re

from topictide.describe.sentences import CREDIT, LABEL, sentences, split_opening, tidy

# Characters in a headline cut from Chinese text. Longer says more, and fits a table worse.
LENGTH = 40
# English and Tibetan take about this many characters to say what one Chinese character does.
SPELT_OUT = 3

CHINESE = re.compile("[一-鿿]")
ASIDE = re.compile(r" ?[（(][^（()）]{0,40}[）)]|https?://\S+|@[\w-]+[:：]?")
# Clauses that say when, or who reported it, and not what happened.
LEAD_IN = re.compile(
    rf"(?:{LABEL})*+"
    r"(?:(?:另?根?据|综合)[^，,]{0,30}(?:报道|消息|悉|了解|介绍|通报|披露)称?[，,：:] ?"
    r"|[^，,]{0,24}(?:获悉|了解到|日报道|日消息|之际)[，,] ?|\w{2,4}消息：|据[^，,]{2,6}[，,]"
    r"|(?:在[^，,]{4,40}[上中]|(?:根据|针对|[对关]于|经)[^，,]{2,40})[，,](?=.{15})"
    r"|(?:为[了进深贯落切有充全推加提做]|随着)[^，,]{4,40}[，,](?=.{15})"
    r"|(?:(?:当地|北京)时间|截至|[今昨本去][天日晚年周月]|近[日期]|日前|最近|目前|连日来|近年来|[上中下]午|凌晨|[早晚][上间]?"
    r"|[\d:： ]+[年月日号时点分][许起]?|\d+[:：]\d\d)++[，,] ?"
    r"|(?:当地时间)?(?:\d+月)?\d+日(?:[上下]午|晚间?|凌晨)?(?![至到起是的以和及])(?=[一-鿿]))*"
)
# A title that lost its line break ends where the article starts: with a time that no word leads up to.
RUN_ON = re.compile(
    r"[近今昨日连当北\d](?<![于在至到从自的是了和、，,：:\d年月间-].)"
    r"(?:前|日来|(?:[地京]时间)?[\d年月]*日[\d至日时分许上中下午晚凌晨]*)[，,]"
)
CLAUSE_END = re.compile(r"[，；;]|,(?!\d)| [—–-]+ ")
# A line that stops here leaves the reader waiting.
UNFINISHED = re.compile(
    r"(?:表示|指出|显示|介绍|宣布|预计|影响|获悉|报道|消息|[称说后时中下：:…]|[，,].{0,6}|\d[日分])$"
)
UNCLOSED = re.compile("“[^”]*+$|《[^》]*+$|【[^】]*+$|（[^）]*+$")
# A line that starts so leans on what came before it.
LEANING = re.compile(
    r"[该这此其他她它但而且也又为“\"]|[一二三]是|本[次期]|目前|不过|同时|对此|随后|(?:He|She|It|They|This|That|But|And|We|I)\b"
)


def headline(title: str | None, text: str | None) -> str:
    """The document's title or, where it has none, a short sentence from the start of its text."""
    if title and not title.isspace():
        return clip(tidy(title[:1000]), 2 * room(title))
    carried, body, _ = split_opening(text or "")
    return tidy(carried) or next(map(shorten, sentences(body, 1)), "")


def room(text: str, chinese_characters: int = LENGTH) -> int:
    """A length in Chinese characters, as a length in the script of this text."""
    return chinese_characters if CHINESE.search(text, 0, 60) else chinese_characters * SPELT_OUT


def shorten(sentence: str) -> str:
    """The sentence's first clauses that say what happened."""
    plain = ASIDE.sub("", sentence)
    lead_in = LEAD_IN.match(plain)
    plain = plain[lead_in.end() if lead_in else 0 :].strip(" 。.，：（#") or sentence
    if run_on := RUN_ON.search(plain, LENGTH // 4, 2 * LENGTH):
        plain = plain[: run_on.start()].rstrip()
    most = room(plain)
    # A Chinese clause can stand alone. What comes before an English comma is often only the subject.
    is_chinese = most == LENGTH
    if len(plain) <= (most if is_chinese else most * 3 // 2):
        return plain
    found = CLAUSE_END.finditer(plain, most // 3 if is_chinese else most * 3 // 4, most * 3 // 2)
    # The longest that fits, else the shortest that does not.
    for end in sorted([end.start() for end in found], key=lambda end: end if end > most else -end):
        if not UNCLOSED.search(plain, 0, end) and not UNFINISHED.search(plain, end - 7, end):
            return plain[:end]
    return clip(plain, most * 3 // 2)


def flaws(line: str) -> int:
    """In how many ways a line is a poor title, whatever it says."""
    most = room(line)
    is_unfinished = bool(line.endswith(("…", "：", ":", "？", "?")) or UNCLOSED.search(line))
    return (
        is_unfinished
        + (not most // 5 <= len(line) <= most)
        + bool(LEANING.match(line))
        + bool(CREDIT.search(line))
    )


def clip(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    between_words = max(text.rfind(mark, most * 2 // 3, most) for mark in " ་，、")
    return text[: between_words if between_words > 0 else most - 1] + "…"
