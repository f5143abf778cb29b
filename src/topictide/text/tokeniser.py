"""From documents to weighted tokens: read posts, detect the language, fold, cut, and count."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from topictide.documents import Document
from topictide.text.counting import count_tokens
from topictide.text.languages.others import OPENING, cut_other, detect_other
from topictide.text.normalise import fold, fold_forms
from topictide.text.posts import read_post, spell_hashtag
from topictide.text.scripts import TSHEG
from topictide.text.segmenter import Segmenter
from topictide.text.tokens import Tokenised
from topictide.text.vocabulary import Lexicon, Vocabulary

# Past this many words the vocabulary starts afresh, trading speed for memory.
REMEMBERED_WORDS = 500_000
# Stands between the words of a field. No word holds it.
_BETWEEN = "\0"


class Tokeniser:
    """Tokenises Chinese, English and Tibetan, also mixed in one text, and other languages roughly.

    >>> Tokeniser().tokenise([Document(text="Floods hit 北京")]).terms
    ['flood', 'hit', '北京']
    """

    def __init__(
        self,
        segmenter: str = "rjieba",
        user_words: Sequence[str] = (),
        stop_words: Sequence[str] = (),
        names: Sequence[str] = (),
    ) -> None:
        folded = (fold(word).replace(_BETWEEN, " ").strip().strip(TSHEG) for word in user_words)
        user_words = list(filter(None, folded))
        self._lexicon = Lexicon(user_words, stop_words, names)
        self._vocabulary = Vocabulary(self._lexicon)
        self._segmenter = Segmenter(segmenter, [*names, *user_words])
        self._lock = threading.Lock()

    def tokenise(self, documents: Iterable[Document]) -> Tokenised:
        """The result does not depend on what this tokeniser has read before."""
        fields: list[str | None] = []
        others = []
        with self._lock:
            for document in documents:
                title, text = _title_and_text(document)
                other = detect_other(f"{title} {text[:OPENING]}")
                others.append(other)
                for field in (title, "\n".join(document.keywords), document.description, text):
                    fields.append(self._cut(field, other) if field else None)
            # Arrow numbers millions of words with no look-up in Python for each.
            words = pc.split_pattern(pa.array(fields, pa.large_string()), _BETWEEN)
            numbered = pc.dictionary_encode(words.flatten())
            sizes = pc.list_value_length(words).fill_null(0).to_numpy().astype("int64")
            if len(self._vocabulary.words) > REMEMBERED_WORDS:
                self._vocabulary = Vocabulary(self._lexicon)
            found = count_tokens(
                self._vocabulary, numbered.dictionary.to_pylist(), numbered.indices.to_numpy(), sizes
            )
        return replace(found, languages=[a or b for a, b in zip(others, found.languages, strict=True)])

    def _cut(self, field: str, other_language: str | None) -> str:
        field = field.replace(_BETWEEN, " ")
        if other_language:
            return _BETWEEN.join(
                self._segmenter.cut(fold_forms(field), partial(cut_other, code=other_language))
            )
        return _BETWEEN.join(self._segmenter.cut(fold(field)))


def _title_and_text(document: Document) -> tuple[str, str]:
    """Both without a platform's marks. Hashtags join the title, as written and as plain words."""
    title = document.title and read_post(document.title)[0]
    text, hashtags = read_post(document.text)
    if hashtags:
        title = "\n".join([title, *dict.fromkeys([*hashtags, *map(spell_hashtag, hashtags)])])
    return title, text
