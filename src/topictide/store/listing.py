"""Every document's place and every topic, for the Python API, whose positions are document ids less one."""

import pyarrow as pa

from topictide.store.database import Row, Store, query


def read_places(store: Store) -> pa.Table:
    return store.arrow(
        "select topic_id, duplicate_of - 1 as original from internal.memberships order by document_id"
    )


def read_topics(store: Store) -> list[Row]:
    return store.rows(query("discover/topics"))
