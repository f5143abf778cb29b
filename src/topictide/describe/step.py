"""The step that describes the topics that changed."""

import logging
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from topictide.describe.changed_topics import last_change
from topictide.step import Outcome, Run
from topictide.store.database import Store

if TYPE_CHECKING:
    import pyarrow as pa

    from topictide.describe.dossier import Dossier
    from topictide.text.tokens import Frequencies

log = logging.getLogger(__name__)

STAGE = "describe"
# Fewer sampled documents are described sooner than workers start.
WORTH_SPREADING = 12_000
LOGGED_EVERY = 20_000


def describe_topics(store: Store, run: Run) -> Outcome:
    outcome = Outcome()
    after, reached = store.progress(STAGE), last_change(store)
    if reached <= after:
        return outcome

    from topictide.describe import links
    from topictide.describe import store as descriptions
    from topictide.describe.centroids import NEAR_DAYS, link
    from topictide.describe.dossier import describe
    from topictide.text.store import read_frequencies
    from topictide.text.tokens import Kind

    with store.transaction():
        chosen = descriptions.choose_documents(store, after)
        descriptions.clear_descriptions(store, chosen, after)
        spread = run.spread if len(chosen) > WORTH_SPREADING else map
        frequencies, total = read_frequencies(store), 0
        for described in spread(describe, _dossiers(store, chosen, frequencies)):
            descriptions.add_descriptions(store, described)
            total += len(described)
            if total % LOGGED_EVERY < len(described) < total:
                log.info("Described %s topics", f"{total:,}")
        ids, profiles, changed = links.read_centroids(store, after, NEAR_DAYS)
        own, other, similarities = link(profiles, frequencies.kinds >= Kind.NAME, changed)
        links.write_links(store, after, ids[own], ids[other], similarities)
        store.advance(STAGE, reached)
    outcome.counts["topics described"] = total
    return outcome


def _dossiers(store: Store, chosen: "pa.Table", frequencies: "Frequencies") -> Iterator["Dossier"]:
    """Prepare the topics a few at a time, storing their centroids on the way."""
    from topictide.describe.batch import prepare
    from topictide.describe.links import add_centroids
    from topictide.describe.store import read_samples, read_words

    for topics, sample, tokens in read_samples(store, chosen):
        dossier, centres = prepare(sample, tokens, frequencies, partial(read_words, store))
        add_centroids(store, topics, centres)
        yield dossier
