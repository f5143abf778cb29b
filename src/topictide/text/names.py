"""Finding recurring Chinese names that the segmenter's dictionary lacks.

A name is a run of characters that recurs, that its parts seldom occur without, and that
has varied neighbours on both sides.
"""

from collections.abc import Sequence

import numpy as np
import rjieba
from numpy.typing import NDArray

from topictide.documents import Document
from topictide.text.lexicon import common_words
from topictide.text.normalise import HAS_HAN, fold

LENGTHS = range(3, 7)
# Names come early. Reading further finds few more, and costs in proportion.
OPENING = 60
# Fewer documents than this cannot tell a name from a coincidence.
LEAST_DOCUMENTS = 4
# However a name is cut in two, one half must mostly occur in it. Lower admits ordinary phrases.
LEAST_COHESION = 0.5
# With one neighbour more often than this, the run is only part of something longer.
MOST_SAME_NEIGHBOUR = 0.7
# These end the name before them, as in 岳麓区, so a name starts after one and never with one.
UNITS = "省市县区镇乡部局委栋"


def learn_names(documents: Sequence[Document]) -> list[str]:
    openings = dict.fromkeys(fold(f"{document.title}\n{document.text[:OPENING]}") for document in documents)
    text = "\0".join(["", *filter(HAS_HAN.search, openings), "\0" * max(LENGTHS)])
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.int64)
    owners = np.cumsum(codes == 0)
    is_han = (codes >= 0x3400) & (codes <= 0x9FFF)
    after = np.where(is_han, codes, 0)
    before = np.where(np.isin(codes, list(map(ord, UNITS))), 0, after)
    before[(codes >= ord("0")) & (codes <= ord("9"))] = ord("0")  # What always follows a number is its unit.

    # counts[n][i] is how often the n characters from i occur; 0 where that is too seldom to matter.
    counts, names = {}, []
    starts, runs = np.flatnonzero(is_han), np.zeros(is_han.sum(), np.int64)
    for length in range(1, max(LENGTHS) + 1):
        goes_on = is_han[starts + length - 1]
        starts = starts[goes_on]
        keys = runs[goes_on] << 16 | codes[starts + length - 1]
        _, runs, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        recurs = sizes[runs] >= LEAST_DOCUMENTS
        starts, runs = starts[recurs], runs[recurs]
        counts[length] = np.zeros(len(codes), np.int32)
        counts[length][starts] = sizes[runs]
        if length in LENGTHS:
            halves = [np.minimum(counts[n][starts], counts[length - n][starts + n]) for n in range(1, length)]
            holds = sizes[runs] >= LEAST_COHESION * np.max(halves, axis=0)
            held = starts[holds]
            free = _free_runs(runs[holds], owners[held], before[held - 1], after[held + length])
            names += [text[start : start + length] for start in held[free].tolist()]
    return sorted(filter(_is_unknown_name, names))


def _free_runs(
    runs: NDArray[np.int64], owners: NDArray[np.int64], *sides: NDArray[np.int64]
) -> NDArray[np.int64]:
    """One occurrence of each run that is in enough documents and has varied neighbours (0 for none)."""
    _, firsts, runs, sizes = np.unique(runs, return_index=True, return_inverse=True, return_counts=True)
    documents = np.bincount(np.unique(runs << 32 | owners) >> 32, minlength=len(sizes))
    is_free = documents >= LEAST_DOCUMENTS
    for neighbours in sides:
        pairs, together = np.unique((runs << 16 | neighbours)[neighbours > 0], return_counts=True)
        is_free[(pairs >> 16)[together > MOST_SAME_NEIGHBOUR * sizes[pairs >> 16]]] = False
    return firsts[is_free]


def _is_unknown_name(run: str) -> bool:
    """A phrase of whole dictionary words, or with a particle, or a verb at its edge, is no name."""
    tagged = rjieba.tag(run, False)
    if rjieba.has_word(run) or run[0] in UNITS or all(len(word) > 1 for word, _ in tagged):
        return False
    edges = (tagged[0], tagged[-1])
    has_verb = any(len(word) > 1 and tag in ("v", "d", "t") for word, tag in edges)
    return not has_verb and not any(word in common_words() for word, _ in tagged)
