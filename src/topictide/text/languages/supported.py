"""The list of fully supported languages."""

from topictide.text.languages.base import Language
from topictide.text.languages.chinese import Chinese
from topictide.text.languages.english import English
from topictide.text.languages.tibetan import Tibetan

# A word belongs to the first whose script it holds, so A股 is Chinese.
LANGUAGES: dict[str, Language] = {language.code: language for language in (Chinese(), Tibetan(), English())}
STOP_WORDS = frozenset().union(*(language.stop_words for language in LANGUAGES.values()))


def language_of(word: str) -> Language | None:
    for language in LANGUAGES.values():
        if language.letter.search(word):
            return language
    return None
