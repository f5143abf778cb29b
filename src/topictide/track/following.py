"""Following sample watches through the documents that a run brings."""

import logging
from collections.abc import Sequence

import numpy as np

from topictide.store.database import Store
from topictide.track import matches
from topictide.track.follower import LARGEST_POOL, Follower
from topictide.track.store import Watch

log = logging.getLogger(__name__)

# New documents are judged among this many times as many recent ones, and among no fewer than the smallest
# pool. More sees more of each story and mends more early mistakes, and slows every run.
CONTEXT, SMALLEST_POOL = 4, 2_000


def follow_new(store: Store, watches: Sequence[Watch], after: int, run_id: int | None) -> int:
    """Judge the documents past a revision, and the recent ones again. Gives the number of new matches."""
    if not len(revisions := matches.next_revisions(store, after, LARGEST_POOL)):
        return 0
    follower, count = Follower(store, watches), 0
    while len(revisions):
        size = int(np.clip(CONTEXT * len(revisions), SMALLEST_POOL, LARGEST_POOL))
        listing = matches.recent_documents(store, int(revisions[-1]), size)
        # The older half keeps its matches: what explained them may have left the pool.
        settled = min(revisions[0], np.median(listing.revisions)) if len(listing) == size else 0
        judged = listing.document_ids[listing.revisions >= settled]
        count += matches.record(store, follower.match(listing), judged, run_id)
        revisions = matches.next_revisions(store, int(revisions[-1]), LARGEST_POOL)
        if len(revisions) == LARGEST_POOL:
            log.info("Matching watches: %s matches so far", f"{count:,}")
    return count
