"""Languages with partial support: they are named, cut into words and rid of their function words."""

import re
from functools import cache

import pycld2
import stopwordsiso
from icu4py.breakers import WordBreaker

from topictide.text.lexicon import common_words
from topictide.text.scripts import HAN, HANGUL, HAS_HAN, HAS_KANA, HAS_TIBETAN, KANA, LATIN, SPELLED

# Characters that are enough to tell a language by.
OPENING = 400
WIDESPREAD = ("es", "pt", "fr", "de", "it", "id")
_WORDS = re.compile(f"[{SPELLED}]+")
_OTHER_SCRIPT = re.compile(f"(?![{LATIN}])[{SPELLED}]")
_NO_TERM = re.compile(f"[\u3041-\u309f]+|[{KANA}{HANGUL}]")
_KOREAN_ENDING = re.compile(
    f"(?<=[{HANGUL}]{{2}})(?:에서는|에서|에게|에는|으로|까지|부터|했다|한다|됐다|된다|이다|하는|하고|[은는이가을를의에로와과])$"
)
_OLD_CODES = {"iw": "he", "jw": "jv"}


def detect_other(text: str) -> str | None:
    """The ISO 639-1 code of a text that is not in Chinese, English or Tibetan."""
    text = text[:OPENING]
    if HAS_HAN.search(text) or HAS_TIBETAN.search(text):
        native = len(re.findall(f"[{HAN}\u0f40-\u0fbc]", text)) if _OTHER_SCRIPT.search(text) else len(text)
        if 4 * len(HAS_KANA.findall(text)) > native:
            return "ja"
        if len(_OTHER_SCRIPT.findall(text)) <= 2 * native:
            return None
    words = _WORDS.findall(text.lower())
    letters = " ".join(words)
    is_latin = 2 * len(_OTHER_SCRIPT.findall(letters)) <= len(letters)
    code = pycld2.detect(letters, isPlainText=True, bestEffort=not is_latin)[2][0][1].partition("-")[0]
    code = _OLD_CODES.get(code, code)
    if code == "en" or not is_latin:
        return None if code in ("en", "un", "xx") else code
    # The detector errs on short texts, most often towards a rare language, so function words vote too.
    distinct = {word for word in words if len(word) > 1}
    english = common_words() & distinct

    def votes(other: str) -> int:
        own = stop_words(other) & distinct
        return len(own - english) - len(english - own) + (other == code) + (other in WIDESPREAD)

    best = max((*WIDESPREAD, code), key=votes)
    return best if votes(best) >= 3 else None


@cache
def stop_words(code: str) -> frozenset[str]:
    return frozenset(stopwordsiso.stopwords(code))


def cut_other(text: str, code: str) -> list[str]:
    dropped = stop_words(code)
    words = (part for word in WordBreaker(text, code) for part in word.split("'") if part.strip())
    return [
        "," if word.lower() in dropped or _NO_TERM.fullmatch(word) else _KOREAN_ENDING.sub("", word)
        for word in words
    ]
