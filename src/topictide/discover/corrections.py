"""Users' corrections to topics. Each function is one transaction, and gives the correction's number.

A correction that moves documents pins every document of the topics involved. Discovery keeps
pinned documents together, and never merges two topics that both hold some.
"""

from collections.abc import Sequence

from topictide.discover.store import next_topic_id
from topictide.errors import InputError
from topictide.store.database import Row, Store, query


def live_topic(store: Store, topic_id: int) -> int:
    found = store.value(
        "select coalesce(merged_into, topic_id) from internal.topics where topic_id = $id", id=topic_id
    )
    if found is None:
        raise InputError(f"there is no topic {topic_id}; `topictide topics` lists them")
    return found


def label(store: Store, topic_id: int, action: str, title: str | None = None) -> int:
    with store.transaction():
        return _record(store, action, live_topic(store, topic_id), title)


def merge(store: Store, topic_ids: Sequence[int]) -> int:
    members = {topic: _members(store, topic) for topic in sorted({live_topic(store, t) for t in topic_ids})}
    if len(members) < 2:
        raise InputError("those are one topic already")
    largest = max(members, key=lambda topic: len(members[topic]))
    others = [topic for topic in members if topic != largest]
    with store.transaction():
        number = _record(store, "merge", largest, f"absorbed {', '.join(map(str, others))}")
        _correct(store, number, [document for topic in others for document in members[topic]], largest)
    return number


def split(store: Store, topic_id: int, document_ids: Sequence[int]) -> int:
    topic_id = live_topic(store, topic_id)
    members = set(_members(store, topic_id))
    if outside := sorted(set(document_ids) - members):
        raise InputError(f"document {outside[0]} is not in topic {topic_id}")
    part = members.intersection(_with_reprints(store, document_ids))
    if not part or part == members:
        raise InputError(f"that takes {'all' if part else 'none'} of topic {topic_id}'s documents")
    smaller = min(part, members - part, key=len)
    with store.transaction() as write:
        made = next_topic_id(store)
        store.execute(
            "insert into internal.topics (topic_id, changed_write) values ($id, $write)", id=made, write=write
        )
        number = _record(store, "split", made, f"took {len(smaller)} of topic {topic_id}'s documents", made)
        _correct(store, number, sorted(smaller), made)
    return number


def move(store: Store, document_ids: Sequence[int], topic_id: int) -> int:
    topic_id = live_topic(store, topic_id)
    moved = _with_reprints(store, document_ids)
    if unknown := sorted(set(document_ids) - set(moved)):
        raise InputError(f"there is no document {unknown[0]}; use its document_id, as `show` prints it")
    with store.transaction():
        number = _record(store, "move", topic_id, f"received {', '.join(map(str, document_ids))}")
        _correct(store, number, moved, topic_id)
    return number


def undo(store: Store, number: int | None) -> int:
    """Undo a correction, by default the latest that stands."""
    standing = {row["correction_id"] for row in read_corrections(store) if not row["is_undone"]}
    if not standing or (number is not None and number not in standing):
        raise InputError("there is no such correction to undo; `topictide topic log` lists them")
    number = number or max(standing)
    if later := store.value(query("corrections/later"), id=number):
        raise InputError(f"correction {later} builds on {number}; undo it first")
    with store.transaction():
        store.execute(query("corrections/undone_places"), id=number)
        store.execute(query("corrections/regroup"))
        store.execute(query("corrections/restore_merges"), id=number)
        store.execute("delete from internal.corrected where correction_id = $id", id=number)
        store.execute("update internal.corrections set is_undone = true where correction_id = $id", id=number)
    return number


def read_corrections(store: Store) -> list[Row]:
    return store.rows("from corrections order by correction_id")


def members_among(store: Store, topic_id: int, document_ids: Sequence[int]) -> list[int]:
    return sorted(set(_members(store, live_topic(store, topic_id))).intersection(document_ids))


def _members(store: Store, topic_id: int) -> list[int]:
    return (
        store.value("select list(document_id) from internal.memberships where topic_id = $id", id=topic_id)
        or []
    )


def _with_reprints(store: Store, document_ids: Sequence[int]) -> list[int]:
    return store.value(query("corrections/with_reprints"), ids=list(document_ids)) or []


def _record(store: Store, action: str, topic_id: int, detail: str | None, made: int | None = None) -> int:
    return store.value(
        query("corrections/record"), action=action, topic_id=topic_id, detail=detail, made=made
    )


def _correct(store: Store, number: int, document_ids: list[int], topic_id: int) -> None:
    """Move documents to a topic, noting first how things stood."""
    store.execute(query("corrections/note_places"), id=number, ids=document_ids, topic_id=topic_id)
    store.execute(query("corrections/place"), id=number, ids=document_ids, topic_id=topic_id)
    store.execute(query("corrections/note_merges"), id=number)
    store.execute(query("corrections/regroup"))
