"""A topic's keywords: the phrases of its text that its heaviest terms stand for."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import rjieba

from topictide.describe.capitals import CALENDAR
from topictide.describe.growth import grow_chinese, grow_spelt, grow_tibetan
from topictide.describe.members import Term
from topictide.text.scripts import TIBETAN, TSHEG, is_tibetan
from topictide.text.tokens import Kind

KEYWORDS = 8
# A phrase takes the place of a keyword inside it if it accounts for this share of the keyword's mentions.
NESTED_SHARE = 0.5
# Looking up an enum's member costs more than the test that it is for.
_NAME, _NUMBER = Kind.NAME.value, Kind.NUMBER.value

# A case ending written onto a syllable ends the word too. So does "today", whose first half is a particle.
_WORD_ENDS = re.compile(
    f"(?:(?<=[{TIBETAN}])འ(?:ིས?|ོ|ང|མ)|(?:(?<=་[པབ])|(?<=་[པབམ]ོ))[རས]|དེ་རིང)(?![{TIBETAN}])"
)


class Phrase(NamedTuple):
    text: str
    term: Term


def phrases(text: str, terms: Iterable[Term], *, is_small: bool = False) -> list[Phrase]:
    """The phrases of a folded text that these terms stand for, in the terms' order.

    Past enough for the keywords, only names are taken. A small topic has too few occurrences to learn
    much from, so only what may be a fragment grows: Tibetan syllables, and names that no dictionary has.
    """
    if TSHEG in text:
        text = _WORD_ENDS.sub(" ", text)
    found: list[Phrase] = []
    taken = lowered = ""
    for term in terms:
        root, word, kind = term
        if kind < _NAME and (len(found) > KEYWORDS or kind == _NUMBER):
            continue
        if root in taken and _holds(taken, root):
            continue
        if root >= "\u3400" or max(root) >= "\u3400":
            phrase = word if word in text else ""
            if phrase and (not is_small or (kind >= _NAME and not rjieba.has_word(word))):
                phrase = grow_chinese(text, word, kind)
        elif is_tibetan(root):
            phrase = grow_tibetan(text, root)
            # A word that is found marks where its neighbours end.
            text = text.replace(phrase, " ") if phrase else text
        elif is_small and kind < _NAME and word.islower() and word in text:
            phrase = word
        else:
            lowered = lowered or text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
            phrase = grow_spelt(text, lowered, term)
            phrase = "" if CALENDAR.fullmatch(phrase) else phrase
        if phrase and (phrase is word or not _holds(taken, phrase.lower())):
            taken += f"\n {phrase.lower()}"
            found.append(Phrase(phrase, term))
    return found


def _holds(phrases: str, part: str) -> bool:
    """Spelt text holds a part only at the start of a word: rain is not in Ukraine."""
    return part in phrases and (not phrases.isascii() or f" {part}" in phrases or f"-{part}" in phrases)


def keywords(text: str, found: Sequence[Phrase]) -> list[str]:
    """The first phrases. Of two that nest, the longer is kept if it accounts for enough of the shorter."""
    chosen: list[str] = []
    for phrase, _ in found:
        held = list(filter(phrase.__contains__, chosen))
        if not held:
            chosen.append(phrase)
        elif text.count(phrase) >= NESTED_SHARE * text.count(held[0]):
            chosen[chosen.index(held[0])] = phrase
            chosen = [word for word in chosen if word not in held]
        if len(chosen) == KEYWORDS:
            break
    return chosen
