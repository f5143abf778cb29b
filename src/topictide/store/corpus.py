"""The documents of a period and filter, for clustering apart from the live topics."""

from topictide.scope import Scope
from topictide.store.database import Row, Store, query


def read_scope(store: Store, scope: Scope, limit: int) -> list[Row]:
    """In time order, with the opening of each text. Those whose text was dropped are left out."""
    return store.rows(
        query("cluster/documents"),
        since=scope.span.start,
        until=scope.span.end,
        sources=list(scope.sources) or None,
        kept=[{"key": key, "value": value} for key, value in scope.kept.items()] or None,
        limit=limit,
    )
