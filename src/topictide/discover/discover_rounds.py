"""Placing the waiting documents a batch at a time, each batch in one transaction."""

import logging
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from topictide.discover import recall, rounds
from topictide.discover.method import Method
from topictide.discover.neighbour_vote import NeighbourVote
from topictide.discover.placing import place
from topictide.discover.store import choose_seeds, next_topic_id
from topictide.methods.single_pass_star import THRESHOLDS, SinglePassStar
from topictide.settings import Settings
from topictide.sparse.vectors import emphasise, vectorise
from topictide.step import Outcome, Run
from topictide.store.database import Store
from topictide.text.store import read_frequencies, read_tokens
from topictide.text.tokens import Frequencies

log = logging.getLogger(__name__)


def choose_method(settings: Settings) -> Method:
    if settings.method == "single-pass-star":
        return SinglePassStar(settings.threshold or THRESHOLDS[settings.granularity])
    return NeighbourVote(settings.granularity)


def place_waiting(store: Store, run: Run) -> Outcome:
    outcome = Outcome()
    with store.transaction():
        choose_seeds(store, recall.SEEDS)
        waiting = rounds.read_waiting(store)
    if not len(waiting):
        return outcome
    frequencies, done = read_frequencies(store), 0
    for arriving in np.array_split(waiting, -(-len(waiting) // recall.BATCH)):
        outcome.counts.update(_place_batch(store, run, arriving, frequencies))
        done += len(arriving)
        if done < len(waiting):
            log.info("Placed %s of %s documents", f"{done:,}", f"{len(waiting):,}")
    return outcome


def _place_batch(
    store: Store, run: Run, arriving: NDArray[np.int64], frequencies: Frequencies
) -> Counter[str]:
    matched, scores = np.zeros(0, np.int64), np.zeros(0, np.float32)
    if rounds.mark_recent(store, arriving, recall.recent_limit(len(arriving))):
        keys = recall.key_terms(vectorise(emphasise(read_tokens(store, arriving)), frequencies))
        matched, scores = recall.match(keys, *rounds.read_postings(store, keys.indices))
    documents, batch = rounds.read_batch(
        store, arriving, matched, scores, recall.recalled_limit(len(arriving))
    )
    next_id = next_topic_id(store)
    placing = place(batch, frequencies, choose_method(run.workspace.settings), next_id)
    with store.transaction() as write_number:
        rounds.write_placing(store, documents, batch, placing, run.run_id, write_number)
        choose_seeds(store, recall.SEEDS)
    changes = Counter(change.change for change in placing.changes)
    return Counter(
        {
            "new topics": max(0, int(placing.topics.max()) + 1 - next_id),
            "merges": changes["merge"],
            "splits": changes["split"],
            "reprints": int(np.sum(placing.originals != np.arange(len(placing.originals)))),
        }
    )
