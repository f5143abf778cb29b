"""The step that tokenises new and changed documents."""

import logging
import math
from collections import Counter, deque
from collections.abc import Iterator

from topictide.step import Outcome, Run
from topictide.store.database import Store
from topictide.text import store as stored
from topictide.text.languages.supported import LANGUAGES
from topictide.text.packed import Packed
from topictide.text.recipe import Recipe
from topictide.workspace import Workspace

log = logging.getLogger(__name__)

# Documents that one recipe serves. More is faster, and takes more memory.
ROUND = 400_000
# A worker's batch has about this many characters, counting DOCUMENT_COST for each document.
BATCH_CHARACTERS, DOCUMENT_COST = 3_500_000, 100
# Fewer characters than this are tokenised sooner than a worker starts.
WORTH_SPREADING = 1_000_000
# Names and boilerplate are learned from SAMPLE of each STRETCH documents, and from no fewer than CONTEXT.
SAMPLE, STRETCH, CONTEXT = 5_000, 50_000, 1_000


def stored_recipe(store: Store, workspace: Workspace) -> Recipe:
    """The way this workspace tokenises, for text that is to be compared with its documents."""
    settings = workspace.settings
    return Recipe(settings.segmenter, settings.user_words, settings.stop_words, stored.read_names(store))


def tokenise_documents(store: Store, run: Run) -> Outcome:
    languages: Counter[str | None] = Counter()
    while revisions := stored.untokenised(store, ROUND):
        languages += _tokenise_round(store, run, revisions)
    others = Counter({code: count for code, count in languages.items() if code and code not in LANGUAGES})
    if others:
        listed = ", ".join(f"{code} {count:,}" for code, count in others.most_common())
        log.info("Partly supported languages: %s", listed)
    return Outcome(+Counter({"tokenised": languages.total(), "in other languages": others.total()}))


def _tokenise_round(store: Store, run: Run, revisions: list[int]) -> Counter[str | None]:
    """Read, tokenise and store batches side by side. Gives how many documents are in each language."""
    recipe, characters = _learn(store, run.workspace, revisions)
    # Batches are equal and even in number, so that workers end together.
    work = len(revisions) * (characters + DOCUMENT_COST)
    count = 2 * math.ceil(work / BATCH_CHARACTERS / 2) if work > WORTH_SPREADING else 1
    size = math.ceil(len(revisions) / count)
    sent: deque[tuple[list[int], list[int]]] = deque()

    def batches() -> Iterator[Packed]:
        for start in range(0, len(revisions), size):
            batch = revisions[start : start + size]
            document_ids, documents = stored.read_revisions(store, batch)
            sent.append((document_ids, batch))
            yield documents

    with store.transaction():
        stored.add_names(store, recipe.names)
    languages: Counter[str | None] = Counter()
    for found in run.spread(recipe.tokenise, batches()):
        document_ids, batch = sent.popleft()
        with store.transaction():
            stored.add_tokens(store, document_ids, batch, found)
            store.advance(stored.STAGE, batch[-1])
        languages.update(found.languages)
        if languages.total() < len(revisions):
            log.info("Tokenised %s of %s documents", f"{languages.total():,}", f"{len(revisions):,}")
    return languages


def _learn(store: Store, workspace: Workspace, revisions: list[int]) -> tuple[Recipe, float]:
    """The recipe for these documents, and about how many characters each has."""
    recipe, lengths = stored_recipe(store, workspace), []
    for start in range(0, len(revisions), STRETCH):
        last = revisions[min(start + STRETCH, len(revisions)) - 1]
        first = min(revisions[start], last - CONTEXT)
        _, packed = stored.read_revisions(store, range(last, first - 1, -max(1, (last - first) // SAMPLE)))
        sample = list(packed)
        recipe = recipe.learn(sample)
        lengths += [len(document.text) for document in sample]
    return recipe, sum(lengths) / len(lengths)
