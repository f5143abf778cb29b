"""The step that gives every new document a topic."""

from topictide.steps.run import Outcome, Run
from topictide.store.database import Store


def discover_topics(store: Store, run: Run) -> Outcome:
    reached = store.value("select max(revision) from internal.tokens") or 0
    if reached <= store.progress("discover"):
        return Outcome()

    import numpy as np

    from topictide.discover.identity import NO_TOPIC, identify
    from topictide.discover.neighbours import nearest
    from topictide.discover.vectors import entry_rows, vectorise
    from topictide.discover.vote import vote
    from topictide.store.tokens import read_frequencies, read_tokens
    from topictide.store.topics import next_topic_id, read_places, write_places

    ids, before, is_new = read_places(store)
    graph = nearest(vectorise(read_tokens(store, ids), read_frequencies(store)), 50)
    rows = entry_rows(graph)
    best = np.zeros(len(ids), np.float32)
    np.maximum.at(best, rows, np.where(graph.data < 0.9, graph.data, 0))
    graph.data[graph.data < np.maximum(0.08, 0.55 * np.sqrt(best[rows] * best[graph.indices]))] = 0
    first_id = next_topic_id(store)
    labels = np.where(before == NO_TOPIC, first_id + np.arange(len(ids)), before)
    labels = vote(graph + graph.T, labels, is_new | (np.bincount(labels)[labels] == 1))
    after, changes = identify(before, labels, np.ones(len(ids), np.int64), first_id)
    moved = is_new | (after != before)
    write_places(store, run.run_id, ids[moved], after[moved], changes, reached)
    outcome = Outcome()
    outcome.counts["new topics"] = len(set(after[after >= first_id]))
    return outcome
