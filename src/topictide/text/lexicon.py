"""What each word is: which term it stands for, of what kind, or nothing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import rjieba
import Stemmer
import stopwordsiso

from topictide.text import tibetan
from topictide.text.normalise import HAS_HAN, normalise
from topictide.text.tokens import Kind

LANGUAGES = ("zh", "en", "bo")
# Longer than any word: an address, a key or a run of filler.
LONGEST_WORD = 40
_NAME_TAGS = {
    "nr": Kind.PERSON,
    "nrt": Kind.PERSON,
    "nrfg": Kind.PERSON,
    "ns": Kind.PLACE,
    "nt": Kind.ORGANISATION,
    "nz": Kind.NAME,
}
# Conjunctions, adverbs, interjections, directions, prepositions, pronouns and particles.
_FUNCTION_TAGS = frozenset("cdefopruy")
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*%?")

# The term, its written form, its kind and its language. A named tuple takes as long to make as the rest.
Reading = tuple[str, str, Kind, str | None]


@cache
def common_words() -> frozenset[str]:
    lists = (files("topictide.data").joinpath("stop_words", f"{name}.txt") for name in LANGUAGES)
    return frozenset(normalise(" ".join(path.read_text(encoding="utf-8") for path in lists)).split())


@cache
def _foreign_particles() -> frozenset[str]:
    lists = Counter(word for code in ("es", "pt", "fr", "de", "it") for word in stopwordsiso.stopwords(code))
    return frozenset(word for word, count in lists.items() if len(word) == 2 and count > 1) | {"el"}


class Lexicon:
    def __init__(self, user_words: Iterable[str], stop_words: Iterable[str], names: Iterable[str]) -> None:
        self._user_words = {normalise(word): word for word in user_words}
        self._names = frozenset(names)
        self._stemmer = Stemmer.Stemmer("english", 0)
        own = {normalise(word).strip(tibetan.TSHEG) for word in stop_words}
        self.stop_words = common_words() | own
        self._stop_stems = frozenset(self._stemmer.stemWords(own))

    def read(self, word: str) -> tuple[Reading, ...]:
        """A learned name also gives its parts, which link it to documents from before it was learned."""
        lower = word.lower()
        if self._user_words and (written := self._user_words.get(" ".join(lower.split()))):
            return ((normalise(written), written, Kind.NAME, _language(word)),)
        if word in self._names and word not in self.stop_words:
            parts = (self._read(part, part) for part in rjieba.cut(word) if part != word)
            return ((word, word, _name_kind(word), "zh"), *filter(None, parts))
        term = self._read(word, lower)
        return (term,) if term else ()

    def _read(self, word: str, lower: str) -> Reading | None:
        if tibetan.is_tibetan(word):
            is_term = word not in self.stop_words and "\u0f40" <= word[0] <= "\u0fbc"
            return (word, word, Kind.WORD, "bo") if is_term and len(word) <= LONGEST_WORD else None
        if not 1 < len(word) <= LONGEST_WORD or not word[0].isalnum():
            return None
        if HAS_HAN.search(word):
            kind = None if lower in self.stop_words else self._chinese_kind(word)
            return None if kind is None else (lower, word, kind, "zh")
        if _NUMBER.fullmatch(word):
            number = word.rstrip("%").replace(",", "")
            return (number, number, Kind.NUMBER, None) if len(number) > 1 else None
        return self._read_spelled(word, lower)

    def _read_spelled(self, word: str, lower: str) -> Reading | None:
        if lower.endswith("'s"):
            word, lower = word[:-2], lower[:-2]
        # US and WHO are not us and who.
        is_acronym = word.isupper() and word.replace(".", "") in ("US", "WHO")
        if (
            (lower in self.stop_words and not is_acronym)
            or "/" in word
            or len(lower) < 2
            or word in _foreign_particles()
        ):
            return None
        if not lower.isascii() and lower[0] < "\u0250":
            lower = "".join(c for c in unicodedata.normalize("NFD", lower) if not unicodedata.combining(c))
        stem = self._stemmer.stemWord(lower.replace(".", ""))
        return None if stem in self._stop_stems else (stem, word, Kind.WORD, "en")

    def _chinese_kind(self, word: str) -> Kind | None:
        if not rjieba.has_word(word):
            # The segmenter's guesses are names, unless they swallowed a particle.
            return _name_kind(word) if self.stop_words.isdisjoint(word) else Kind.WORD
        tag = rjieba.tag(word, False)[0][1]
        if tag[0] in _FUNCTION_TAGS:
            return None
        return Kind.NUMBER if tag[0] in "mq" else _NAME_TAGS.get(tag, Kind.WORD)


def _name_kind(name: str) -> Kind:
    tagged = rjieba.tag(name)
    return _NAME_TAGS.get(tagged[0][1], Kind.NAME) if len(tagged) == 1 else Kind.NAME


def _language(word: str) -> str:
    return "zh" if HAS_HAN.search(word) else "bo" if tibetan.is_tibetan(word) else "en"
