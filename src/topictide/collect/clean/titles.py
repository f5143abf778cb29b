"""The titles that a page's markup states, which often add the section and the site to the headline."""

import re
import unicodedata

from topictide.collect.clean.layout import size_of
from topictide.collect.clean.metadata import Metadata

TITLE_TAGS = ("articletitle", "ogtitle", "twittertitle", "headline", "title", "dctitle")
# A bare hyphen separates only beside Chinese or Tibetan: elsewhere it joins words.
SEPARATOR = re.compile(
    r" [-–—·•»/]+ |[|｜_]|--+|>>|::"
    r"|(?<=[\u0f00-\u0fff\u3400-\u9fff？！”》）])-(?!\d)|(?<!\d)-(?=[\u3400-\u9fff])"
)
NOT_LETTERS = re.compile(r"[\W_]+")
MAX_LENGTH = 600


def letters(text: str) -> str:
    """What is left to compare when a title has been typeset twice."""
    return NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text)).lower()


class Title:
    def __init__(self, text: str) -> None:
        parts = [part.strip() for part in SEPARATOR.split(text)]
        longest = max(parts, key=size_of)
        # The headline comes first, unless another part is far longer.
        self.main = parts[0] if size_of(parts[0]) > 0.7 * size_of(longest) else longest
        self.letters = letters(text)
        self.main_letters = letters(self.main)
        self.first_letters = letters(parts[0])

    def match(self, shown: str) -> float:
        """How nearly a line, given as letters, is this title's main part: from 0 to 1."""
        if shown in self.letters:
            return min(1, size_of(shown) / max(size_of(self.main_letters), 1))
        return len(self.main_letters) / len(shown) if self.main_letters in shown else 0


def stated_titles(metadata: Metadata) -> list[Title]:
    site = letters(metadata.first("ogsitename", "sitename"))
    texts = dict.fromkeys([*map(metadata.first, TITLE_TAGS), metadata.title])
    return [Title(text[:MAX_LENGTH]) for text in texts if letters(text) not in ("", site)]
