"""Following sample watches through all that is stored, in bounded memory."""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from topictide.sparse.vectors import unit_rows
from topictide.store.database import Store
from topictide.track import matches
from topictide.track.follower import LARGEST_POOL, Follower
from topictide.track.matches import Listing
from topictide.track.store import Watch, latest_revision
from topictide.track.stories import Stories

log = logging.getLogger(__name__)

# Documents read at once, and watches that share one reading of the store. More is quicker, and takes memory.
BATCH, WATCHES_A_SCAN = 20_000, 50
# A pool is a slice of the likeliest texts, with as many from all over the store to set them against.
SLICE = LARGEST_POOL // 2
# While this share of a slice's last quarter matches, the story goes on into the next slice.
FULL = 0.25


def follow_stored(store: Store, watches: Sequence[Watch]) -> None:
    latest = latest_revision(store)
    listing = matches.recent_documents(store, latest, latest)
    if not len(listing):
        return
    follower = Follower(store, watches)
    texts, _ = listing.texts()
    if len(texts) <= LARGEST_POOL:
        matches.record(store, follower.match(listing), None, None)
        return
    for first in range(0, len(watches), WATCHES_A_SCAN):
        log.info(
            "Matching %s stored documents, for watch %s of %s", f"{len(listing):,}", first + 1, len(watches)
        )
        scanned = _scan(follower, follower.stories.part(first, first + WATCHES_A_SCAN), texts.document_ids)
        for position, cosines in enumerate(scanned, first):
            ranked = _rank(texts, cosines, matches.best_matches(store, watches[position], len(listing)))
            _follow_ranked(follower, position, listing, ranked)


def _scan(follower: Follower, stories: Stories, document_ids: NDArray[np.int64]) -> NDArray[np.float32]:
    """A row for each story: every document's cosine with its examples together."""
    queries = unit_rows(stories.samples.sums() + stories.learned.sums()).T.tocsr()
    cosines = np.zeros((len(stories), len(document_ids)), np.float32)
    # In the order of their ids, a batch lies in one stretch of the table.
    order = np.argsort(document_ids)
    for rows in np.split(order, np.arange(BATCH, len(order), BATCH)):
        cosines[:, rows] = (follower.vectors(document_ids[rows]) @ queries).toarray().T
    return cosines


def _rank(texts: Listing, cosines: NDArray[np.float32], matched: NDArray[np.int64]) -> NDArray[np.int64]:
    """Original ids, likeliest first: present matches, then by a text's own cosine and its topic's."""
    topics = np.unique(texts.topic_ids, return_inverse=True)[1]
    by_topic = np.bincount(topics, cosines) / np.bincount(topics)
    likelihoods = cosines + by_topic[topics] + np.isin(texts.document_ids, matched)
    return texts.original_ids[np.argsort(-likelihoods, kind="stable")]


def _follow_ranked(follower: Follower, position: int, listing: Listing, ranked: NDArray[np.int64]) -> None:
    background = ranked[:: -(-len(ranked) // SLICE)]
    for first in range(0, len(ranked), SLICE):
        likeliest = ranked[first : first + SLICE]
        pool = listing.take(np.isin(listing.original_ids, np.concatenate([likeliest, background])))
        [(watch, (ids, scores))] = follower.match(pool, position, is_learning=first == 0).items()
        judged = pool.document_ids[np.isin(pool.original_ids, likeliest)]
        is_kept = np.isin(ids, judged)
        matches.record(follower.store, {watch: (ids[is_kept], scores[is_kept])}, judged, None)
        matched = pool.original_ids[np.isin(pool.document_ids, ids)]
        if np.isin(likeliest[-SLICE // 4 :], matched).mean() < FULL:
            return
