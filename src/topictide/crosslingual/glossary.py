"""The user's glossary: lists of phrases that mean the same."""

from collections.abc import Callable, Sequence
from itertools import islice, pairwise

from topictide.crosslingual.glosses import Gloss, gloss
from topictide.crosslingual.profiles import Equivalent
from topictide.documents import Document
from topictide.text.recipe import Recipe


def read_glossary(
    entries: Sequence[Sequence[str]], recipe: Recipe, find_terms: Callable[[list[str]], dict[str, int]]
) -> dict[str, list[Equivalent]]:
    """By language, the phrases that some document could hold.

    A phrase stands for the keys of its entry's English phrases or, failing those, of its Chinese ones.
    """
    equivalents: dict[str, list[Equivalent]] = {}
    if not entries:
        return equivalents
    found = recipe.tokenise(Document(text=phrase) for entry in entries for phrase in entry)
    term_ids = find_terms(found.terms)
    phrases = zip(found.languages, pairwise(found.tokens.starts), strict=True)
    for entry in entries:
        own = [(language, found.tokens.term_ids[a:b]) for language, (a, b) in islice(phrases, len(entry))]
        keys: dict[str, dict[str, float]] = {"zh": {}, "bo": {}, "en": {}}
        for language, terms in own:
            side = language if language in keys else "en"
            for term in terms:
                keys[side] |= gloss(found.terms[term], found.words[term], found.kinds[term], side).weights
        # The entry's own key serves where the dictionary knows none of its phrases.
        shared = Gloss(keys["en"] or keys["zh"] | {f"={entry[0]}": 1.0}, is_name=True)
        for language, terms in own:
            ids = [term_ids.get(found.terms[term], -1) for term in terms]
            if language in ("zh", "bo") and ids and -1 not in ids:
                equivalents.setdefault(language, []).append(Equivalent(ids, shared))
    return equivalents
