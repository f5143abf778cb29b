"""Hiding phone and identity numbers in everything that is made for reading.

A number is judged by its digits, however they are grouped. In doubt it is masked.
"""

import re
from collections.abc import Callable, Iterator

from topictide.settings import Settings

# Other digits, dashes and spaces, read as their ASCII twins so that one pattern finds all.
NARROW = {
    **str.maketrans("０１２３４５６７８９Ｘｘ＋（）．", "0123456789Xx+()."),
    **str.maketrans("༠༡༢༣༤༥༦༧༨༩", "0123456789"),
    **dict.fromkeys(map(ord, "－‐‑‒–—―−~～"), ord("-")),
    **dict.fromkeys(map(ord, "　\xa0\t\u2002\u2003\u2009\u200b\u200c\u200d\u202f\u2060\ufeff"), ord(" ")),
}
# Every number below has seven digits close together. Few texts do, and the others need no closer look.
DIGITS = re.compile(r"\d(?:[\W_]{0,3}\d){6}")
# What may stand between two digits of one number.
GAP = r"(?:[ -]{1,3}|[._·/\n](?=\d{3})|[ -]?\(|\)[ -]?)?"
BIRTHDAY = r"\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])"
DATE = r"(?:19|20)\d\d[ .-]?(?:0[1-9]|1[0-2])[ .-]?(?:[0-2]\d|3[01])|(?:19|20)\d\d ?- ?(?:19|20)\d\d"
# One of these after a number makes it a quantity.
UNIT = r"(?:\.\d|%|\ ?[余多]?[元股人例吨万亿个件次份户辆亩米票度]|[美港欧日英][元币镑]|[平立]方|公[里斤顷])"
WHOLE_NUMBER = rf"""
    [1-9]\d{{5}}[ -]?(?:18|19|20){BIRTHDAY}[ -]?\d{{3}}[\dXx]   # A Chinese identity card.
  | (?:(?:\+|00)?86[ -]?)?1[3-9]\d(?:{GAP}\d){{8}}              # A Chinese mobile phone.
  | \(?0[1-9]\d(?:{GAP}\d){{7,9}}                               # A phone with its area code.
"""
NUMBER = re.compile(
    rf"""
    (?=[\d+(])(?<!\d)(?<!\b0\.)(?!(?:0\d|[12]\d|3[01])[.-]\d\d[.-](?:19|20)\d\d\b|\d\d-\d\d\ \d\d:)(?:
        (?:{WHOLE_NUMBER}){{1,4}}                               # Several may be run together.
      | [1-9]\d{{5}}{BIRTHDAY}\d{{3}}                           # The older identity card.
      | (?:\+[1-9]|00[1-9])(?:{GAP}\d){{7,14}}                  # A phone with its country code.
      | (?:\(\d{{3}}\)\ ?|\d{{3}}[ .-])\d{{3}}[ .-]\d{{4}}      # A North American phone.
      | 0[1-9](?:[ .]\d\d){{4}}                                 # A French phone.
      | \d{{3}}-\d\d-\d{{4}}                                    # A US social security number.
      | (?<![$£€¥￥第])(?<!\d\.)(?!{DATE})                      # A local phone, or two.
        (?:[2-9]\d{{6,7}}|[2-9]\d\d[2-9]\d{{6}}|(?:[2-9]\d{{7}}){{2}})(?<!0000)(?!{UNIT})
      | (?<!\d[ .-])(?!{DATE})[2-9]\d{{3}}(?<!00)[ -]\d{{4}}    # The same in halves, which are no range.
        (?<!00)(?![ .-]\d|[年点]|{UNIT})
      | \d{{7,17}}(?=…)                                         # One that a headline cut short.
    )(?!\d)(?!(?<=0000)元)                                      # A round sum of money is none.
    """,
    re.VERBOSE | re.ASCII,
)
# After one of these words any long number is private, and so are those listed after it.
LABEL = re.compile(
    r"(?:电话|電話|手机|手機|座机|号码|號碼|热线|传真|联系|聯[繫絡]|[致来回]电|[拨撥请]打|微信|身份[证證]|护照|卡号|账号|银行卡|"
    r"\b(?:qq|tel|(?:tele)?phone|mobile|fax|call|ring|dial|whatsapp|passport)(?![a-z]))"
    r"(?:方式|号码|號碼|号|號| number| no| me| us| on| at| is)*[是为為:：.(\s]{0,6}[a-z]{0,2}",
    re.IGNORECASE | re.ASCII,
)
LISTED = re.compile(
    rf"(?:[、，,;；/或和及\s]|or|and){{0,4}}(?!(?:{DATE})\b)(\d(?:[ -]{{0,2}}\d){{6,23}}x?)(?!\d|{UNIT})",
    re.IGNORECASE | re.ASCII,
)
SHOWN = 3  # The leading characters that stay: enough to see what kind of number it was.


def masker(settings: Settings) -> Callable[[str], str]:
    """`mask`, or a function that changes nothing if the settings switch masking off."""
    return mask if settings.report.mask else str


def mask(text: str) -> str:
    """The text with each phone or identity number starred out. Mask first, then shorten.

    >>> mask("请回电13812345678")
    '请回电138********'
    """
    if not DIGITS.search(text):
        return text
    narrow = text.translate(NARROW)
    spans = [*(match.span() for match in NUMBER.finditer(narrow)), *_labelled(narrow)]
    if not spans:
        return text
    characters = list(text)
    for start, end in spans:
        for place in range(start + SHOWN, end):
            if narrow[place].isalnum():
                characters[place] = "*"
    return "".join(characters)


def _labelled(text: str) -> Iterator[tuple[int, int]]:
    for label in LABEL.finditer(text):
        end = label.end()
        while number := LISTED.match(text, end):
            yield number.span(1)
            end = number.end()
