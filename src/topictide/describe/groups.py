"""Describing any groups of stored documents, such as a topic's documents in one week.

Only the given documents are read, so a description says nothing that they do not.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np
import pyarrow as pa

from topictide.describe.description import Description, Quotation, describe, quote
from topictide.describe.places import places_named
from topictide.describe.sample import Sample
from topictide.describe.store import SAMPLE_SIZE, read_batch, read_groups, read_openings
from topictide.describe.timeline import Event, find_events
from topictide.store.database import Store

Key = TypeVar("Key", bound=Hashable)

# Documents read for one story's timeline. More finds smaller turning points, at linear cost.
TIMELINE_SAMPLE_SIZE = 600


def describe_groups(
    store: Store, groups: Mapping[Key, Sequence[int]], language: str | None = None, size: int = SAMPLE_SIZE
) -> dict[Key, Description]:
    """Describe each group of document ids, from a sample of about `size`. An empty group is left out.

    A group is described from its documents in `language` if it has any, and else in its commonest language.
    """
    return {key: describe(sample) for key, sample in _samples(store, groups, language, size)}


def quote_groups(
    store: Store, groups: Mapping[Key, Sequence[int]], language: str | None = None
) -> dict[Key, Quotation]:
    """A sentence to quote from each group that has one."""
    return {key: found for key, sample in _samples(store, groups, language) if (found := quote(sample))}


def find_timelines(
    store: Store, groups: Mapping[Key, Sequence[int]], language: str | None = None
) -> dict[Key, list[Event]]:
    """How each story began, its turning points and its last day. Undated documents are left out."""
    return {key: find_events(each) for key, each in _samples(store, groups, language, TIMELINE_SAMPLE_SIZE)}


def find_places(store: Store, document_ids: Sequence[int]) -> dict[int, list[str]]:
    """The places that each document names at its start, districts and counties first."""
    rows = read_openings(store, np.asarray(document_ids, np.int64)).to_pylist()
    return {row["document_id"]: places_named(row["title"], row["text"]) for row in rows}


def _samples(
    store: Store, groups: Mapping[Key, Sequence[int]], language: str | None, size: int = SAMPLE_SIZE
) -> Iterator[tuple[Key, Sample]]:
    keys, ids = list(groups), [np.asarray(each, np.int64) for each in groups.values()]
    if not keys:
        return
    numbers = np.repeat(np.arange(len(keys)), list(map(len, ids)))
    wanted = pa.table({"group_id": numbers, "document_id": np.concatenate(ids)})
    for found in read_groups(store, wanted, language, size):
        for number, sample in read_batch(store, found).samples():
            yield keys[number], sample
