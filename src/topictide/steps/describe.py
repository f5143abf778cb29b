"""The step that describes the topics that changed."""

import logging

from topictide.steps.run import Outcome, Run
from topictide.store.database import Store
from topictide.store.changed_topics import last_change

log = logging.getLogger(__name__)

STAGE = "describe"


def describe_topics(store: Store, run: Run) -> Outcome:
    outcome = Outcome()
    if described := describe_changed(store):
        outcome.counts["topics described"] = described
    return outcome


def describe_changed(store: Store) -> int:
    """Describe and link the topics that changed since the last call, and say how many were described."""
    after, reached = store.progress(STAGE), last_change(store)
    if reached <= after:
        return 0

    from topictide.describe.batch import describe
    from topictide.describe.centroids import NEAR_DAYS, link
    from topictide.discover.vectors import vectorise
    from topictide.store import descriptions, links
    from topictide.store.tokens import read_frequencies, read_tokens

    frequencies, total = read_frequencies(store), 0
    for topics, sample in descriptions.read_samples(store, after):
        if total:
            log.info("Described %s topics", f"{total:,}")
        vectors = vectorise(
            read_tokens(store, [member.document_id for member in sample.members]), frequencies
        )
        described, centres = describe(sample, vectors, lambda ids: descriptions.read_words(store, ids))
        with store.transaction():
            descriptions.write_descriptions(store, topics, described)
            links.write_centroids(store, topics, centres)
        total += len(described)
    # Until this commits, a kill only makes the next run describe the same topics again.
    with store.transaction():
        descriptions.drop_departed(store, after)
        ids, centres, spans, changed = links.read_centroids(store, after, NEAR_DAYS)
        own, other, similarities = link(centres, spans, changed)
        links.write_links(store, after, ids[own], ids[other], similarities)
        store.advance(STAGE, reached)
    return total
