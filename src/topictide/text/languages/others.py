"""Languages with partial support: they are named, cut into words and rid of their function words.

langid.py detects them, ICU finds their words, and the stop words are those of Stopwords ISO.
"""

import re
from collections import Counter, defaultdict
from functools import cache

import py3langid
import stopwordsiso
from icu4py.breakers import WordBreaker

from topictide.text.languages.english import English
from topictide.text.scripts import HAN, HANGUL, HAS_KANA, HIRAGANA, NON_LATIN, SPELLED, TIBETAN

# Characters that are enough to tell a language by.
OPENING = 300
# These win a doubtful case among languages in Latin letters.
WIDESPREAD = ("es", "pt", "fr", "de", "it", "id")
# The function words by which a language must lead English to be considered, and the votes that it then
# needs. Fewer mislabel English headlines; more miss short posts.
LEAST_LEAD, LEAST_VOTES = 2, 3

_WORDS = re.compile(f"[{SPELLED}]+")
_NON_LATIN = re.compile(f"[{NON_LATIN}]")
_HAN_OR_TIBETAN = re.compile(f"[{HAN}{TIBETAN}]")
# Japanese writes its particles and endings in hiragana.
_JAPANESE_GRAMMAR = re.compile(f"[{HIRAGANA}]+")
# Korean writes its particles and endings onto the word.
_KOREAN_ENDING = re.compile(
    f"(?<=[{HANGUL}]{{2}})(?:에서는|에서|에게|에는|으로|까지|부터|[했한됐된이]다|하는|하고|[은는이가을를의에로와과])$"
)


def detect_other(text: str) -> str | None:
    """The ISO 639 code of a text that is not in Chinese, English or Tibetan."""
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
    if not letters.isascii() and 2 * len(_NON_LATIN.findall(letters)) > len(letters):
        return py3langid.classify(letters)[0]
    distinct = {word for word in words if len(word) > 1}
    english = English.stop_words & distinct
    function_words = Counter(code for word in distinct for code in _languages_by_stop_word().get(word, ()))
    # The detector is slow to load, so it is asked only where another language's function words are ahead.
    if max(function_words.values(), default=0) - len(english) + (not letters.isascii()) < LEAST_LEAD:
        return None
    guess = py3langid.classify(letters)[0]
    if guess == "en":
        return None

    # It errs on short texts, mostly towards rare languages, so function words vote too.
    def votes(code: str) -> int:
        against = len(english) + len(english - _stop_words(code))
        return function_words[code] - against + (code == guess) + (code in WIDESPREAD)

    best = max((*WIDESPREAD, guess, *sorted(function_words)), key=votes)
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


@cache
def _languages_by_stop_word() -> dict[str, list[str]]:
    languages = defaultdict(list)
    for code in sorted(stopwordsiso.langs() - {English.code}):
        for word in _stop_words(code):
            languages[word].append(code)
    return languages
