"""The step that matches new documents against the watches."""

from topictide.step import Outcome, Run
from topictide.store.database import Store
from topictide.track import store as stored

TOPICS_STAGE = "track topics"


def track_watches(store: Store, run: Run) -> Outcome:
    outcome = Outcome()
    revision, topic_change = stored.latest_revision(store), stored.latest_topic_change(store)
    if revision <= store.progress(stored.STAGE) and topic_change <= store.progress(TOPICS_STAGE):
        return outcome
    with store.transaction():
        if watches := stored.read_watches(store):
            from topictide.track.matching import match_new

            outcome.counts["watch matches"] = match_new(store, watches, stored.running(store, run.run_id))
        store.advance(stored.STAGE, revision)
        store.advance(TOPICS_STAGE, topic_change)
    return outcome
