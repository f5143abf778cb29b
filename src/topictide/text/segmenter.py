"""Cutting folded text into words, whatever mix of scripts it is in."""

import logging
import re
from collections.abc import Container, Sequence
from typing import Any

import rjieba

from topictide.text import tibetan
from topictide.text.normalise import HAN, HAS_HAN

# Latin, Greek, Cyrillic, Hebrew, Arabic, Indic, Thai, kana and Hangul, with their combining marks.
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u0963\u0966-\u0eff\u1e00-\u1fff\u3041-\u30fa\u30fc\uac00-\ud7a3"
_WORD = f"[{_LETTER}0-9]"
_ADDRESS = r"https?://[!-~]+"
_SPELLED = f"(?:[A-Z]\\.){{2,}}|{_WORD}+(?:'[{_LETTER}]+)?"
_TIBETAN = f"[{tibetan.LETTERS}][{tibetan.LETTERS}{tibetan.TSHEG}]*"
_HAS_TIBETAN = re.compile(f"[{tibetan.LETTERS}]")
_ALL_HAN = re.compile(f"[{HAN}]+")
SENTENCE_MARKS = frozenset('.!?:"“\n。')


class Segmenter:
    """Chinese goes to jieba's dictionary method; other scripts are split by pattern."""

    def __init__(self, engine: str, words: Sequence[str], particles: Container[str]) -> None:
        """`words`, already folded, are each kept whole."""
        self._particles = particles
        self._chinese = _chinese_segmenter(engine)
        for word in filter(_ALL_HAN.fullmatch, words):
            self._chinese.add_word(word, None, None)
        mixed = sorted((word for word in words if not _ALL_HAN.fullmatch(word)), key=len, reverse=True)
        self._whole = re.compile(f"({'|'.join(map(_phrase, mixed))})", re.IGNORECASE) if mixed else None
        self._words = re.compile(f'{_ADDRESS}|[0-9]+(?:[.,][0-9]+)+|{_SPELLED}|{_TIBETAN}|[.!?:"“\n]')
        # Lone letters and plain numbers stay with the Chinese around them: A股 is in the dictionary.
        self._foreign = re.compile(
            f"(?=[{_LETTER}0-9{tibetan.LETTERS}])"
            f"({_ADDRESS}|{_TIBETAN}|(?<![0-9])[0-9]+[{_LETTER}]{_WORD}*"
            f"|[{_LETTER}][ -~{_LETTER}]*{_WORD}\\.?)"
        )

    def split(self, text: str) -> list[str]:
        """Words and punctuation in order; Tibetan gives overlapping syllables and pairs."""
        if self._whole is None:
            return self._split_scripts(text)
        words: list[str] = []
        for index, part in enumerate(self._whole.split(text)):
            words += [part] if index % 2 else self._split_scripts(part)
        return words

    def _split_scripts(self, text: str) -> list[str]:
        if not HAS_HAN.search(text):
            return self._split_spelled(text)
        words: list[str] = []
        for index, part in enumerate(self._foreign.split(text)):
            words += self._split_spelled(part) if index % 2 else self._chinese.cut(part)
        return words

    def _split_spelled(self, text: str) -> list[str]:
        words = self._words.findall(text)
        if text.isascii() or not _HAS_TIBETAN.search(text):
            return words
        return [
            piece
            for word in words
            for piece in (tibetan.split_phrase(word, self._particles) if tibetan.is_tibetan(word) else [word])
        ]


def _chinese_segmenter(engine: str) -> Any:
    if engine == "rjieba":
        return rjieba.Jieba()
    import jieba

    jieba.setLogLevel(logging.WARNING)
    return jieba.Tokenizer()


def _phrase(word: str) -> str:
    """A pattern for the word with any spacing, but not inside a longer spelled word or syllable."""
    inside = f"[{tibetan.LETTERS}]" if tibetan.is_tibetan(word) else _WORD
    before = f"(?<!{inside})" if re.match(inside, word[0]) else ""
    after = f"(?!{inside})" if re.match(inside, word[-1]) else ""
    return before + r"\s+".join(map(re.escape, word.split())) + after
