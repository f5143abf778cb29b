"""Finding a workspace's topics afresh."""

from dataclasses import dataclass

from topictide.discover.progress import live_topics, unsettle
from topictide.services.amending import amending
from topictide.store.access import reading
from topictide.text.store import clear_tokens
from topictide.workspace import Workspace


@dataclass(frozen=True)
class Rebuilt:
    """How many topics kept their ids, are new, and were merged into others."""

    kept: int
    new: int
    merged: int


def rebuild(workspace: Workspace) -> Rebuilt:
    """Tokenise and place every stored document again. Corrections stand."""
    with amending(workspace) as store, store.transaction():
        before = live_topics(store)
        clear_tokens(store)
        unsettle(store)
    with reading(workspace) as store:
        after = live_topics(store)
    return Rebuilt(len(before & after), len(after - before), len(before - after))
