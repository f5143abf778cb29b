"""Languages with partial support: they are named, cut into words and rid of their function words.

CLD2 detects them, ICU finds their words, and the stop words are those of Stopwords ISO.
"""

import re
from functools import cache

import pycld2
import stopwordsiso
from icu4py.breakers import WordBreaker

from topictide.text.languages.english import English
from topictide.text.scripts import HAN, HANGUL, HAS_KANA, HIRAGANA, NON_LATIN, SPELLED, TIBETAN

# Characters that are enough to tell a language by.
OPENING = 300
# Short texts in Latin letters are tried against these, whatever the detector says.
WIDESPREAD = ("es", "pt", "fr", "de", "it", "id")
# Votes that a language needs to beat English. Fewer mislabels English headlines; more misses short posts.
LEAST_VOTES = 3

_WORDS = re.compile(f"[{SPELLED}]+")
_NON_LATIN = re.compile(f"[{NON_LATIN}]")
_HAN_OR_TIBETAN = re.compile(f"[{HAN}{TIBETAN}]")
# Japanese writes its particles and endings in hiragana.
_JAPANESE_GRAMMAR = re.compile(f"[{HIRAGANA}]+")
# Korean writes its particles and endings onto the word.
_KOREAN_ENDING = re.compile(
    f"(?<=[{HANGUL}]{{2}})(?:에서는|에서|에게|에는|으로|까지|부터|[했한됐된이]다|하는|하고|[은는이가을를의에로와과])$"
)
# The detector's codes that ISO 639-1 has withdrawn, and those for English and for no language.
_CODES = {"iw": "he", "jw": "jv", "en": None, "un": None, "xx": None}


def detect_other(text: str) -> str | None:
    """The ISO 639-1 code of a text that is not in Chinese, English or Tibetan."""
    text = text[:OPENING]
    if _HAN_OR_TIBETAN.search(text):
        if not _NON_LATIN.search(text):
            return None
        supported = len(_HAN_OR_TIBETAN.findall(text))
        if 4 * len(HAS_KANA.findall(text)) > supported:
            return "ja"
        if len(_NON_LATIN.findall(text)) <= 2 * supported:
            return None
    words = _WORDS.findall(text.lower())
    letters = " ".join(words)
    is_latin = letters.isascii() or 2 * len(_NON_LATIN.findall(letters)) <= len(letters)
    _, _, guesses = pycld2.detect(letters, isPlainText=True, bestEffort=not is_latin)
    guess = guesses[0][1].partition("-")[0]
    if is_latin and guess != "en":
        return _vote({word for word in words if len(word) > 1}, guess)
    return _CODES.get(guess, guess)


def _vote(words: set[str], guess: str) -> str | None:
    """The detector errs on short texts, mostly towards rare languages, so function words vote too."""
    english = English.stop_words & words

    def votes(code: str) -> int:
        own = _stop_words(code) & words
        return len(own - english) - len(english - own) + (code == guess) + (code in WIDESPREAD)

    best = max((*WIDESPREAD, guess), key=votes)
    return best if votes(best) >= LEAST_VOTES else None


def cut_other(text: str, code: str) -> list[str]:
    """The words of a text. A comma stands for each function word, so that the others keep their places."""
    stop_words = _stop_words(code)
    words = (part for word in WordBreaker(text, code) for part in word.split("'") if part.strip(" "))
    return [
        ","
        if word.lower() in stop_words or _JAPANESE_GRAMMAR.fullmatch(word)
        else _KOREAN_ENDING.sub("", word)
        for word in words
    ]


@cache
def _stop_words(code: str) -> frozenset[str]:
    return frozenset(stopwordsiso.stopwords(code))
