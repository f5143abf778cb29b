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

# Documents in one transaction, and in one worker's batch. Larger is faster and takes more memory.
ROUND, BATCH = 50_000, 5_000
# Names and boilerplate are learned from about this many documents, and from no fewer than CONTEXT.
SAMPLE, CONTEXT = 5_000, 1_000


def stored_recipe(store: Store, workspace: Workspace) -> Recipe:
    """The way this workspace tokenises, for text that is to be compared with its documents."""
    settings = workspace.settings
    return Recipe(settings.segmenter, settings.user_words, settings.stop_words, stored.read_names(store))


def tokenise_documents(store: Store, run: Run) -> Outcome:
    outcome = Outcome()
    others: Counter[str] = Counter()
    while revisions := stored.untokenised(store, ROUND):
        with store.transaction():
            languages = _tokenise_round(store, run, revisions)
            store.advance(stored.STAGE, revisions[-1])
        outcome.counts["tokenised"] += len(revisions)
        others.update({code: count for code, count in languages.items() if code and code not in LANGUAGES})
    if others:
        outcome.counts["in partly supported languages"] = others.total()
        log.info(
            "Partly supported languages: %s", ", ".join(f"{code} {n:,}" for code, n in others.most_common())
        )
    return outcome


def _tokenise_round(store: Store, run: Run, revisions: list[int]) -> Counter[str | None]:
    """Learn from the documents and store their tokens. Gives how many are in each language."""
    first = min(revisions[0], revisions[-1] - CONTEXT)
    stride = max(1, (revisions[-1] - first) // SAMPLE)
    _, sample = stored.read_revisions(store, range(revisions[-1], first - 1, -stride))
    recipe = stored_recipe(store, run.workspace).learn(list(sample))
    stored.add_names(store, recipe.names)
    sent: deque[tuple[list[int], list[int]]] = deque()

    # Batches are equal, so that workers end together.
    size = math.ceil(len(revisions) / math.ceil(len(revisions) / BATCH))

    def batches() -> Iterator[Packed]:
        for start in range(0, len(revisions), size):
            batch = revisions[start : start + size]
            document_ids, documents = stored.read_revisions(store, batch)
            sent.append((document_ids, batch))
            yield documents

    languages: Counter[str | None] = Counter()
    for number, found in enumerate(run.spread(recipe.tokenise, batches()), 1):
        stored.add_tokens(store, *sent.popleft(), found)
        languages.update(found.languages)
        if number % 2 == 0 and number * size < len(revisions):
            log.info("Tokenised %s of %s documents", f"{number * size:,}", f"{len(revisions):,}")
    return languages
