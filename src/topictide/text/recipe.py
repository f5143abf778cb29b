"""How one collection is tokenised, in a form that can be sent to other processes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from topictide.documents import Document
from topictide.text.boilerplate import Boilerplate, find_boilerplate, strip_boilerplate
from topictide.text.languages.supported import LANGUAGES
from topictide.text.normalise import fold
from topictide.text.posts import read_post
from topictide.text.tokeniser import Tokeniser
from topictide.text.tokens import Tokenised

# Characters of a text in which names are looked for. Reading further finds few more, and costs in proportion.
NAME_REACH = 60
# A worker builds its tokeniser once, not for every batch, and a search does not push that of a run out.
_tokeniser = lru_cache(2)(Tokeniser)


@dataclass(frozen=True)
class Recipe:
    """All that decides a document's tokens: the settings, and what was learned from the collection."""

    segmenter: str = "rjieba"
    user_words: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    boilerplate: Boilerplate = field(default_factory=dict)

    def learn(self, sample: Sequence[Document]) -> "Recipe":
        """Add the sample's names and boilerplate."""
        boilerplate = self.boilerplate | find_boilerplate(sample)
        stripped = (strip_boilerplate(document, boilerplate) for document in sample)
        openings = list(dict.fromkeys(map(_opening, stripped)))
        names = [name for language in LANGUAGES.values() for name in language.learn_names(openings)]
        return replace(self, names=tuple(sorted({*self.names, *names})), boilerplate=boilerplate)

    def tokenise(self, documents: Iterable[Document]) -> Tokenised:
        tokeniser = _tokeniser(self.segmenter, self.user_words, self.stop_words, self.names)
        return tokeniser.tokenise(strip_boilerplate(document, self.boilerplate) for document in documents)


def warm_up() -> None:
    """Load the dictionaries and tables that Chinese needs, while there is nothing else to do."""
    Tokeniser().tokenise([Document(text="北京")])


def _opening(document: Document) -> str:
    return fold(read_post(f"{document.title}\n{document.text[:NAME_REACH]}")[0])
