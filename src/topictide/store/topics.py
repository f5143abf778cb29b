"""Topics, and which documents they hold."""

from dataclasses import asdict

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from topictide.discover.identity import Change
from topictide.store.database import Store


def next_topic_id(store: Store) -> int:
    return (store.value("select max(topic_id) from internal.topics") or 0) + 1


def read_places(store: Store) -> tuple[NDArray, ...]:
    table = store.arrow(
        """
        select document_id, coalesce(topic_id, -1), revision > $reached
        from internal.documents left join internal.memberships using (document_id)
        order by counted_at, document_id
        """,
        reached=store.progress("discover"),
    )
    return tuple(column.to_numpy() for column in table.columns)


def write_places(
    store: Store, run_id: int, ids: NDArray, topics: NDArray, changes: list[Change], reached: int
) -> None:
    placed = pa.table({"document_id": ids, "topic_id": topics})
    with store.transaction() as write:
        store.execute(
            """
            update internal.topics set changed_write = $write
            where topic_id in (select topic_id from placed)
                or topic_id in (select topic_id from internal.memberships semi join placed using (document_id))
            """,
            placed=placed,
            write=write,
        )
        store.execute(
            """
            insert into internal.topics
            select distinct topic_id, null, $run_id, $write from placed anti join internal.topics using (topic_id)
            order by topic_id
            """,
            placed=placed,
            write=write,
            run_id=run_id,
        )
        store.execute(
            "delete from internal.memberships where document_id in (select document_id from placed)",
            placed=placed,
        )
        store.execute("insert into internal.memberships by name select * from placed", placed=placed)
        if changes:
            changed = pa.Table.from_pylist([asdict(change) for change in changes])
            store.execute(
                "insert into internal.topic_history select $write, $run_id, * from changed",
                changed=changed,
                write=write,
                run_id=run_id,
            )
            store.execute(
                """
                update internal.topics set merged_into = to_topic_id from changed
                where change = 'merge' and coalesce(merged_into, topic_id) = from_topic_id
                """,
                changed=changed,
            )
        store.advance("discover", reached)
