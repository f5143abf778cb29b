"""Tokenising a collection batch by batch, in this process or in others."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from topictide.documents import Document
from topictide.text.boilerplate import Boilerplate, find_boilerplate, strip_boilerplate
from topictide.text.names import learn_names
from topictide.text.tokeniser import Tokeniser
from topictide.text.tokens import Tokenised

# A worker builds its tokeniser once, not for every batch.
_tokeniser = lru_cache(1)(Tokeniser)


@dataclass(frozen=True)
class Recipe:
    """All that decides a document's tokens: the settings, and what was learned from the collection."""

    segmenter: str = "rjieba"
    user_words: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    boilerplate: Boilerplate = field(default_factory=dict)

    def learn(self, sample: Sequence[Document]) -> "Recipe":
        """Add the sample's names, and take its boilerplate."""
        boilerplate = find_boilerplate(sample)
        names = learn_names([strip_boilerplate(document, boilerplate) for document in sample])
        return replace(self, names=tuple(sorted({*self.names, *names})), boilerplate=boilerplate)

    def tokenise(self, documents: Iterable[Document]) -> Tokenised:
        tokeniser = _tokeniser(self.segmenter, self.user_words, self.stop_words, self.names)
        return tokeniser.tokenise([strip_boilerplate(document, self.boilerplate) for document in documents])
