"""Matching watches of every kind. The caller holds a transaction."""

from collections.abc import Sequence

import numpy as np

from topictide.search.keywords import Ids, holders
from topictide.store.database import Store
from topictide.track import matches
from topictide.track.matches import Found
from topictide.track.store import STAGE, Watch, read_watches, regain_topics


def match_new(store: Store, watches: Sequence[Watch], run_id: int | None) -> int:
    """Match the documents that are new or changed, and count the new matches."""
    after = store.progress(STAGE)
    count = _match_topics(store, watches, run_id) + _match_keywords(store, watches, after, run_id)
    if followers := _of_kind(watches, "samples"):
        from topictide.track.following import follow_new

        count += follow_new(store, followers, after, run_id)
    return count


def match_stored(store: Store, watches: Sequence[Watch]) -> None:
    """Match all that is stored, for watches that are new or newly marked."""
    _match_topics(store, watches, None)
    _match_keywords(store, watches, 0, None)
    if followers := _of_kind(watches, "samples"):
        from topictide.track.backfill import follow_stored

        follow_stored(store, followers)


def _match_topics(store: Store, watches: Sequence[Watch], run_id: int | None) -> int:
    if not (wanted := {watch.watch_id for watch in _of_kind(watches, "topic")}):
        return 0
    regain_topics(store)
    members = matches.topic_members(store, [each for each in read_watches(store) if each.watch_id in wanted])
    return matches.record(store, {watch: _certain(ids) for watch, ids in members.items()}, None, run_id)


def _match_keywords(store: Store, watches: Sequence[Watch], after: int, run_id: int | None) -> int:
    if not (phrases := {w: w.keywords or w.required[:1] for w in _of_kind(watches, "keywords")}):
        return 0
    held = holders(store, [phrase for own in phrases.values() for phrase in own], after)
    found = {
        w: _certain(np.unique(np.concatenate([held[each] for each in own]))) for w, own in phrases.items()
    }
    # Only new words withdraw a match; text that retention has dropped does not.
    return matches.record(store, found, matches.documents_after(store, store.progress(STAGE)), run_id)


def _certain(document_ids: Ids) -> Found:
    return document_ids, np.ones(len(document_ids), np.float32)


def _of_kind(watches: Sequence[Watch], kind: str) -> list[Watch]:
    return [watch for watch in watches if watch.kind == kind]
