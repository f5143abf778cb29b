"""Many phrases against stored text, in about the time of a few."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from topictide.store.database import Store
from topictide.text.phrases import phrase_pattern
from topictide.track.store import Watch

Ids = NDArray[np.int64]

# Documents whose text is in memory at once.
BATCH = 10_000
# Characters of phrases in one pattern. At about four times this, RE2 outgrows its fast matcher and takes a
# thousand times as long.
TOGETHER = 200
# No phrase spans the title and the text.
_WORDS = "concat_ws(chr(0), title, text)"


def holders(store: Store, phrases: Sequence[str], after_revision: int) -> dict[str, Ids]:
    """For each phrase, the documents past a revision that hold it."""
    found: defaultdict[str, list[Ids]] = defaultdict(list)
    patterns = {phrase: phrase_pattern(phrase) for phrase in phrases}
    for some in _groups({pattern: len(phrase) for phrase, pattern in patterns.items()}):
        ids = store.arrow(
            "select document_id from internal.documents"
            f" where revision > $after and regexp_matches({_WORDS}, $pattern)",
            after=after_revision,
            pattern=_any_of(some),
        )["document_id"].to_numpy()
        if len(some) == 1:
            found[some[0]].append(ids)
            continue
        for texts in _texts(store, ids):
            for pattern, held in _share_out(texts, some):
                found[pattern].append(held)
    return {phrase: _joined(found[pattern]) for phrase, pattern in patterns.items()}


def refused(store: Store, candidates: Mapping[Watch, Ids]) -> dict[Watch, Ids]:
    """For each watch, the candidates that lack a required word or hold an excluded one."""
    found: dict[Watch, list[Ids]] = {watch: [] for watch in candidates}
    for texts in _texts(store, _joined(list(candidates.values()))):
        for watch, ids in candidates.items():
            own = texts.filter(np.isin(texts["document_id"], ids))
            tests = [~_holds(own, phrase_pattern(phrase)) for phrase in watch.required]
            tests += [_holds(own, phrase_pattern(phrase)) for phrase in watch.excluded]
            found[watch].append(own["document_id"].to_numpy()[np.any(tests, axis=0)])
    return {watch: _joined(parts) for watch, parts in found.items()}


def _groups(lengths: Mapping[str, int]) -> list[list[str]]:
    groups: list[list[str]] = []
    for pattern, length in lengths.items():
        if not groups or length + sum(lengths[each] for each in groups[-1]) > TOGETHER:
            groups.append([])
        groups[-1].append(pattern)
    return groups


def _share_out(texts: pa.Table, patterns: Sequence[str]) -> Iterator[tuple[str, Ids]]:
    """Given texts that each match some pattern, halve the patterns until it is known which."""
    if len(patterns) == 1:
        yield patterns[0], texts["document_id"].to_numpy()
    elif len(texts):
        for half in (patterns[: len(patterns) // 2], patterns[len(patterns) // 2 :]):
            yield from _share_out(texts.filter(_holds(texts, _any_of(half))), half)


def _texts(store: Store, document_ids: Ids) -> Iterator[pa.Table]:
    ids = np.unique(document_ids)
    for first in range(0, len(ids), BATCH):
        yield store.arrow(
            f"select document_id, {_WORDS} as words from internal.documents"
            " where document_id in (select id from wanted)",
            wanted=pa.table({"id": ids[first : first + BATCH]}),
        )


def _holds(texts: pa.Table, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(texts["words"], pattern), bool)


def _any_of(patterns: Sequence[str]) -> str:
    return "|".join(f"(?:{pattern})" for pattern in patterns)


def _joined(parts: Sequence[Ids]) -> Ids:
    return np.concatenate([np.empty(0, np.int64), *parts])
