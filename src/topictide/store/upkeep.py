"""Removing what is no longer wanted, and checking what is left."""

import pyarrow as pa

from topictide.store.compaction import note_waste
from topictide.store.database import Row, Store, query
from topictide.text.store import remove_tokens


def select_documents(
    store: Store, document_ids: list[int], source: str | None, file: str | None, run_id: int | None
) -> list[int]:
    """The documents that meet every condition given."""
    sql = query("upkeep/select")
    return store.value(sql, ids=document_ids, source=source, file=file, run_id=run_id) or []


def forget(store: Store, document_ids: list[int], source: str | None = None) -> None:
    """Remove documents from every table. Forgetting a source also lets it be crawled afresh."""
    with store.transaction():
        store.execute(
            "create or replace temp table forgotten as from ids", ids=pa.table({"document_id": document_ids})
        )
        remove_tokens(store, document_ids)
        store.execute(query("upkeep/forget"))
        for (table,) in store.tuples(query("upkeep/document_tables")):
            store.execute(f"delete from internal.{table} where document_id in (from temp.forgotten)")
        if source:
            named = "location in (select location from internal.sources where $source in (name, location))"
            store.execute(f"delete from internal.frontier where {named}", source=source)
            store.execute(f"delete from internal.sources where {named}", source=source)
            store.execute("delete from internal.rejects where source = $source", source=source)
        note_waste(store, None)


def drop_old_text(store: Store, days: int) -> int:
    """Drop the text of old documents, and their tokens unless they are seeds. Rows and counts stay."""
    expired = store.arrow(query("upkeep/expired"), days=days)
    if len(expired):
        with store.transaction():
            store.execute(query("upkeep/drop_text"), expired=expired)
            note_waste(store, len(expired))
    return len(expired)


def find_faults(store: Store) -> list[Row]:
    return store.rows(query("upkeep/faults"))
