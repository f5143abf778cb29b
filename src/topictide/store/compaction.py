"""Giving disk space back: dropping old text where the settings ask for it, and compacting the file.

DuckDB reuses freed blocks, but only a fresh copy shrinks a file.
"""

from collections import Counter
from pathlib import Path

from topictide.step import Outcome, Run
from topictide.store.database import Store, query

STAGE = "documents emptied since compaction"
# Copying the store pays once this share of the documents with text has gone.
WASTE_SHARE = 0.1
_ALL = 2**62


def note_waste(store: Store, documents: int | None) -> None:
    """Count emptied documents. None asks for compaction at once, as forgotten text must leave the file."""
    store.advance(STAGE, _ALL if documents is None else store.progress(STAGE) + documents)


def is_wasteful(store: Store) -> bool:
    """Whether enough has been emptied for a fresh copy to be due."""
    emptied = store.progress(STAGE)
    return emptied > 0 and emptied >= WASTE_SHARE * store.value("select count(text) from internal.documents")


def copy_tables(source: Path, fresh: Store) -> None:
    """Fill an empty database from a closed store."""
    literal = str(source).replace("'", "''")
    fresh.execute(f"attach '{literal}' as old (read_only)")
    fresh.execute(f'copy from database old to "{fresh.value("select current_database()")}"')
    fresh.execute("detach old")
    with fresh.transaction():
        fresh.advance(STAGE, 0)


def apply_retention(store: Store, run: Run) -> Outcome:
    """Drop the text of old documents, and their tokens unless they are seeds. Rows and counts stay."""
    expired = store.arrow(query("upkeep/expired"), days=run.workspace.settings.keep_text_days)
    if len(expired):
        with store.transaction():
            store.execute(query("upkeep/drop_text"), expired=expired)
            note_waste(store, len(expired))
    return Outcome(Counter({"texts dropped": len(expired)}))
