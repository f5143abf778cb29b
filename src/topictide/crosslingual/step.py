"""The step that merges topics in different languages that are one story."""

from collections import Counter
from functools import partial

import numpy as np
import pyarrow.compute as pc

from topictide.crosslingual import store as stored
from topictide.crosslingual.glossary import read_glossary
from topictide.crosslingual.matching import find_stories
from topictide.crosslingual.profiles import Equivalent, make_profiles
from topictide.crosslingual.progress import GLOSSARY_STAGE, STAGE, glossary_digest
from topictide.discover.progress import choose_seeds
from topictide.step import Outcome, Run
from topictide.store.database import Store
from topictide.store.runs import last_change
from topictide.text.step import stored_recipe
from topictide.text.store import find_terms, read_frequencies, read_tokens
from topictide.text.tokens import Frequencies

# Sides that are profiled at once, which bounds the memory.
BATCH = 30_000


def join_languages(store: Store, run: Run) -> Outcome:
    settings = run.workspace.settings
    digest = glossary_digest(settings)
    after = store.progress(STAGE) if digest == store.progress(GLOSSARY_STAGE) else 0
    glossary = read_glossary(
        settings.glossary, stored_recipe(store, run.workspace), partial(find_terms, store)
    )
    frequencies = read_frequencies(store)
    with store.transaction():
        stories = (
            find_stories(stored.read_sides(store, after))
            if _profile(store, after, frequencies, glossary)
            else []
        )
        if stories:
            after = last_change(store)
            stored.merge_topics(store, stories, run.run_id)
            choose_seeds(store)
            _profile(store, after, frequencies, glossary)
        store.advance(STAGE, last_change(store))
        store.advance(GLOSSARY_STAGE, digest)
    return Outcome(Counter({"merges": sum(len(story) - 1 for story in stories)}))


def _profile(
    store: Store, after: int, frequencies: Frequencies, glossary: dict[str, list[Equivalent]]
) -> int:
    """Store a profile for each side of the topics that changed after this write. Gives their number."""
    changed = stored.list_changed_sides(store, after)
    for language in pc.unique(changed["language"]).to_pylist():
        own = changed.filter(pc.equal(changed["language"], language))
        for start in range(0, len(own), BATCH):
            sides = own.slice(start, BATCH)
            documents = sides["document_ids"]
            tokens = read_tokens(store, pc.list_flatten(documents).to_numpy())
            owners = np.repeat(np.arange(len(sides)), pc.list_value_length(documents).to_numpy())
            spell = partial(stored.read_spellings, store)
            profiles = make_profiles(language, tokens, owners, frequencies, spell, glossary.get(language, ()))
            stored.add_profiles(store, sides, profiles)
    return len(changed)
