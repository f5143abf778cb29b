"""Storing documents and rejects. Every function here runs inside its caller's transaction."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

import pyarrow as pa

from topictide.documents import Document, Reject
from topictide.store.database import Row, Store, query
from topictide.store.identity import Entry, page_entry

# Times travel as microseconds: Arrow converts a datetime with a zone ten times as slowly.
TIME = pa.timestamp("us", "UTC")
TYPES = {
    **dict.fromkeys(("document_id", "revision", "likes", "dislikes"), pa.int64()),
    **dict.fromkeys(("key", "title_key", "text_hash", "sender_hash"), pa.uint64()),
    **dict.fromkeys(("origin", "external_id", "url", "source", "title", "text", "description"), pa.string()),
    "keywords": pa.list_(pa.string()),
    "published_at": TIME,
    "has_time": pa.bool_(),
    "counted_on": pa.date32(),
    "kept": pa.map_(pa.string(), pa.string()),
}
# A change in one of these is a new revision. Text and description are not compared: retention drops them.
WORDS = {"title", "text_hash", "keywords"}
COUNTED_AT = "coalesce(batch.counted_on::timestamptz, batch.published_at)"


def limit_memory(store: Store) -> None:
    """Have a long import write its rows out as it goes. It lasts until the store is closed."""
    store.execute("set write_buffer_row_group_count = 1; set memory_limit = '1GB'")


def add_pages(
    store: Store, documents: Iterable[Document], *, run_id: int, is_first_crawl: bool
) -> Counter[str]:
    """Store pages by their canonical `url`."""
    entries = [page_entry(document, document.source) for document in documents]
    return add_entries(store, entries, run_id=run_id, undated_count_now=not is_first_crawl)


def add_entries(
    store: Store, entries: Sequence[Entry], *, run_id: int, undated_count_now: bool = False
) -> Counter[str]:
    """Store what is new and update what is known, as if one by one. Counts new, updated and unchanged."""
    counts: Counter[str] = Counter()
    if not entries:
        return counts
    stored = _matches(store, entries)
    current = [dict(row) for row in stored]
    known = {key: row for row in current for key in (row["key"], row["title_key"]) if key is not None}
    new: list[Row] = []
    for entry in entries:
        given = _row(entry)
        if (row := known.get(entry.key) or known.get(entry.title_key)) is None:
            new.append(row := given)
            counts["new"] += 1
        else:
            counts["updated" if _merge(row, given) else "unchanged"] += 1
        known[entry.key] = row
        if entry.title_key is not None:
            known[entry.title_key] = row
    _update(store, stored, current)
    _insert(store, new, run_id, undated_count_now)
    return counts


def add_rejects(store: Store, rejects: Iterable[Reject], *, run_id: int, source: str | None) -> Counter[str]:
    """Record rejects. One that is met again moves to this run, so hourly runs do not pile it up."""
    rejects = list(rejects)
    if not rejects:
        return Counter()
    batch = pa.table({"place": [r.place for r in rejects], "reason": [r.reason for r in rejects]})
    store.execute(query("documents/drop_repeated_rejects"), batch=batch, run_id=run_id, source=source)
    store.execute(
        "insert into internal.rejects select $run_id, $source, place, reason from batch",
        batch=batch,
        run_id=run_id,
        source=source,
    )
    return Counter(rejected=len(rejects))


def _row(entry: Entry) -> Row:
    document = entry.document
    return {
        "key": entry.key,
        "title_key": entry.title_key,
        "text_hash": entry.text_hash,
        "sender_hash": entry.sender_hash,
        "origin": entry.origin,
        "external_id": document.external_id,
        "url": document.url,
        "source": document.source,
        "title": document.title,
        "text": document.text,
        "keywords": list(document.keywords),
        "description": document.description,
        "published_at": _microseconds(document.published_at),
        "has_time": document.has_time and document.published_at is not None,
        # A bare date counts on that day, whichever zone its source is in.
        "counted_on": document.published_at.date()
        if document.published_at and not document.has_time
        else None,
        "likes": document.likes,
        "dislikes": document.dislikes,
        "kept": document.kept,
    }


def _microseconds(time: datetime | None) -> int | None:
    return None if time is None else round(time.timestamp() * 1_000_000)


def _matches(store: Store, entries: Sequence[Entry]) -> list[Row]:
    """The stored documents that these entries may be, without their text."""
    keys = [key for entry in entries for key in (entry.key, entry.title_key) if key is not None]
    found = store.arrow(query("documents/find_by_key"), wanted=pa.table({"key": pa.array(keys, pa.uint64())}))
    if not found.num_rows:
        return []
    return store.arrow(query("documents/read_matches"), found=found).to_pylist(maps_as_pydicts="strict")


def _merge(row: Row, given: Row) -> bool:
    """Update a row with what was given, and say whether it changed. What is left out erases nothing."""
    changes: dict[str, Any] = {name: given[name] for name in WORDS if given[name]}
    changes |= {name: given[name] for name in ("likes", "dislikes") if given[name] is not None}
    if given["kept"]:
        changes["kept"] = (row["kept"] or {}) | given["kept"]
    if row["published_at"] is None and given["published_at"] is not None:
        changes |= {name: given[name] for name in ("published_at", "has_time", "counted_on")}
    if all(row[name] == value for name, value in changes.items()):
        return False
    if given["text"]:
        changes |= {name: given[name] for name in ("key", "text", "description")}
    row |= changes | {"title_key": given["title_key"] or row["title_key"]}
    return True


def _update(store: Store, before: list[Row], after: list[Row]) -> None:
    """Write only the columns that changed: new likes must not rewrite the text."""
    groups: defaultdict[tuple[str, ...], list[Row]] = defaultdict(list)
    for old, row in zip(before, after, strict=True):
        changed = [name for name in old if row[name] != old[name]]
        if WORDS.intersection(changed):
            changed += ["revision", "text", "description"] if "text" in row else ["revision"]
        if changed:
            groups[tuple(changed)].append(row)
    for names, rows in groups.items():
        if "revision" in names:
            _number(store, rows, "revision")
        settings = [f"{name} = batch.{name}" for name in names]
        if "published_at" in names:
            settings += [f"counted_at = {COUNTED_AT}", f"counted_on = {COUNTED_AT}::date"]
            names = (*names, "counted_on")
        store.execute(
            f"update internal.documents set {', '.join(settings)} "
            "from batch where documents.document_id = batch.document_id",
            batch=_stream(rows, ("document_id", *names)),
        )


def _insert(store: Store, rows: list[Row], run_id: int, undated_count_now: bool) -> None:
    if rows:
        _number(store, rows, "document_id")
        _number(store, rows, "revision")
        batch = _stream(rows, TYPES)
        store.execute(
            query("documents/insert"), batch=batch, run_id=run_id, undated_count_now=undated_count_now
        )


def _number(store: Store, rows: list[Row], column: str) -> None:
    """Give rows the next numbers of a column. The count is kept apart, so deleting rows frees none."""
    stage = f"last {column}"
    last = store.progress(stage)
    for number, row in enumerate(rows, last + 1):
        row[column] = number
    store.advance(stage, last + len(rows))


def _stream(rows: list[Row], names: Iterable[str]) -> pa.RecordBatchReader:
    """The rows, to be read once. DuckDB would hold on to a whole table until the transaction ends."""
    batch = pa.record_batch({name: pa.array([row[name] for row in rows], TYPES[name]) for name in names})
    return pa.RecordBatchReader.from_batches(batch.schema, iter([batch]))
