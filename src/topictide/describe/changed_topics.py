"""Whether any topic has changed, asked without importing what describing needs."""

from topictide.store.database import Store


def last_change(store: Store) -> int:
    """The number of the last write that changed a topic."""
    return store.value("select max(changed_write) from internal.topics") or 0
