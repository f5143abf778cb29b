"""Hiding phone and identity numbers in text that leaves the workspace."""

import re

# Full-width forms, read as their ASCII twins so that one pattern finds both.
NARROW = str.maketrans("０１２３４５６７８９Ｘｘ＋－（）．　–‑—\xa0", "0123456789Xx+-(). --- ")
DIGITS = re.compile(r"\d{3}")
BIRTHDAY = r"\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])"
NUMBER = re.compile(
    rf"""
    (?<!\d)(?<!\b0\.)(?:
        [1-9]\d{{5}}[ -]?(?:18|19|20){BIRTHDAY}[ -]?\d{{3}}[\dXx]     # A Chinese identity card.
      | [1-9]\d{{5}}{BIRTHDAY}\d{{3}}                                 # Its older form.
      | (?:(?:\+|00)?86[ -]?)?1[3-9]\d(?:[ .-]?\d{{4}}){{2}}          # A Chinese mobile phone.
      | 1[3-9]\d\d[ -]\d{{3,4}}[ -]\d{{3,4}}
      | (?:\(0\d{{2,3}}\)[ -]?|0[1-9]\d{{1,2}}[ -]{{0,2}})[2-9]\d{{2,3}}[ -]?\d{{4}}   # A landline.
      | 0\d{{4}}\ \d{{3}}\ ?\d{{3}}                                   # A British phone.
      | (?:\+\d{{1,3}}|00[1-9]\d{{0,2}}(?=-))(?:[ -]?\(\d{{1,4}}\))?(?:[ -]?\d){{7,12}}  # International.
      | (?:\(\d{{3}}\)\ ?|\d{{3}}[.-])\d{{3}}[.-]\d{{4}}              # A North American phone.
      | \d{{3}}-\d\d-\d{{4}}                                          # A US social security number.
      | \d{{7,17}}(?=…)                                               # One that a headline cut short.
    )(?!\d)(?!(?<=0000)元)                                           # A round sum of money is none.
    """,
    re.VERBOSE | re.ASCII,
)
# A local number looks like any other, so only the word before it tells.
LABELLED = re.compile(
    r"(?:电话|電話|手机|手機|座机|热线|联系|身份证|身份證|护照|\b(?:tel|phone|mobile|passport)\b)"
    r"(?:方式|号码|號碼|号|號| number| no)?[是为為:：.( ]{0,3}[a-z]{0,2}"
    r"(\d{7,18}x?|\d{3,4}[ -]\d{4}(?!-))(?!\d)",
    re.IGNORECASE | re.ASCII,
)
SHOWN = 3  # The leading characters that stay: enough to see what kind of number it was.


def mask(text: str) -> str:
    """The text with each phone or identity number starred out. Mask first, then shorten.

    >>> mask("请回电13812345678")
    '请回电138********'
    """
    if not DIGITS.search(text):
        return text
    narrow = text.translate(NARROW)
    spans = [match.span() for match in NUMBER.finditer(narrow)]
    spans += [match.span(1) for match in LABELLED.finditer(narrow)]
    if not spans:
        return text
    characters = list(text)
    for start, end in spans:
        for place in range(start + SHOWN, end):
            if narrow[place].isalnum():
                characters[place] = "*"
    return "".join(characters)
