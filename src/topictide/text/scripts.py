"""Writing systems: the one home of their Unicode ranges.

Each range is written for use inside a character class, in Python's `re` and in DuckDB's RE2.
"""

import re

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HIRAGANA = "\u3041-\u3096"
KANA = f"{HIRAGANA}\u30a1-\u30fa\u30fc"
HANGUL = "\uac00-\ud7a3"
THAI = "\u0e01-\u0e4e"
LATIN = "A-Za-zÀ-ÖØ-öø-ɏ\u1e00-\u1eff"
# Consonants and vowel signs. `TIBETAN_BLOCK` adds the digits and the punctuation.
TIBETAN = "\u0f40-\u0fbc"
TIBETAN_BLOCK = "\u0f00-\u0fff"
# The dot between Tibetan syllables, and the stroke that ends a clause.
TSHEG, SHAD = "\u0f0b", "\u0f0d"
# Chinese and Japanese punctuation, and the full-width forms of ASCII.
WIDE_MARKS = "\u3000-\u303f\uff00-\uffef"
# The other scripts that spell: Greek, Cyrillic, Hebrew, Arabic, Indic, Thai, kana, Hangul and more.
NON_LATIN = f"\u0370-\u0963\u0966-\u0eff\u1000-\u135a\u1780-\u17d3\u1f00-\u1fff{KANA}{HANGUL}"
SPELLED = f"{LATIN}\u0300-\u036f{NON_LATIN}"
# Characters that take no room, and that pages put inside words.
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"

HAS_HAN = re.compile(f"[{HAN}]")
HAS_KANA = re.compile(f"[{KANA}]")
HAS_TIBETAN = re.compile(f"[{TIBETAN}]")


def is_tibetan(word: str) -> bool:
    return "\u0f00" <= word[0] <= "\u0fff"
