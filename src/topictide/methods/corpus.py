"""The documents of a period and filter, for clustering apart from the live topics."""

from topictide.report.measures import read_in_scope
from topictide.scope import Scope
from topictide.store.database import Row, Store


def read_scope(store: Store, scope: Scope, limit: int) -> list[Row]:
    """In time order, with the opening of each text. Those whose text was dropped are left out."""
    return read_in_scope(store, "cluster/documents", scope, limit=limit)
