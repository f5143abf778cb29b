"""Finding recurring Chinese names that the segmenter's dictionary lacks.

This is the usual new-word detection, by cohesion within and variety of neighbours without. Ours is to
measure both as plain shares, which need no tuning to the size of the collection.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from topictide.text.scripts import HAS_HAN

LENGTHS = range(3, 7)
# Fewer documents than this cannot tell a name from a coincidence.
LEAST_DOCUMENTS = 4
# However a name is cut in two, one half must mostly occur in it. Lower admits ordinary phrases.
LEAST_COHESION = 0.5
# With one neighbour more often than this, the run is only part of something longer.
MOST_SAME_NEIGHBOUR = 0.7
# These end the name before them, as in 岳麓区, so a name starts after one and never with one.
UNITS = "省市县区镇乡部局委栋"

Numbers = NDArray[np.int64]


def find_recurring_runs(openings: Sequence[str]) -> list[str]:
    """Runs of characters that recur, that their parts seldom occur without, and whose neighbours vary."""
    text = "\0".join(["", *filter(HAS_HAN.search, openings), "\0" * max(LENGTHS)])
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    alphabet, codes = np.unique(points, return_inverse=True)
    characters = list(map(chr, alphabet.tolist()))
    documents = np.cumsum(points == 0)
    is_han = np.array([bool(HAS_HAN.match(character)) for character in characters])[codes]
    # Each character as a neighbour, or 0 where it says nothing. What always follows a number is its unit.
    after = np.where(is_han, codes, 0)
    before = np.where(np.array([character in UNITS for character in characters])[codes], 0, after)
    before[(points >= ord("0")) & (points <= ord("9"))] = len(alphabet)

    # counts[n][i] is how often the n characters from i occur; 0 where that is too seldom to matter.
    counts, found = {}, []
    starts, runs = np.flatnonzero(is_han), np.zeros(is_han.sum(), np.int64)
    for length in range(1, max(LENGTHS) + 1):
        goes_on = is_han[starts + length - 1]
        starts = starts[goes_on]
        keys = runs[goes_on] * len(alphabet) + codes[starts + length - 1]
        _, runs, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        recurs = sizes[runs] >= LEAST_DOCUMENTS
        starts, runs = starts[recurs], runs[recurs]
        counts[length] = np.zeros(len(codes), np.int32)
        counts[length][starts] = sizes[runs]
        if length in LENGTHS:
            halves = [np.minimum(counts[n][starts], counts[length - n][starts + n]) for n in range(1, length)]
            holds = sizes[runs] >= LEAST_COHESION * np.max(halves, axis=0)
            held = starts[holds]
            free = _free_runs(runs[holds], documents[held], before[held - 1], after[held + length])
            found += [text[start : start + length] for start in held[free].tolist()]
    return sorted(found)


def _free_runs(runs: Numbers, documents: Numbers, *sides: Numbers) -> Numbers:
    """One occurrence of each run that is in enough documents and has varied neighbours on both sides."""
    _, firsts, runs, sizes = np.unique(runs, return_index=True, return_inverse=True, return_counts=True)
    is_free = np.bincount(_count_pairs(runs, documents)[0], minlength=len(sizes)) >= LEAST_DOCUMENTS
    for neighbours in sides:
        paired, together = _count_pairs(runs[neighbours > 0], neighbours[neighbours > 0])
        is_free[paired[together > MOST_SAME_NEIGHBOUR * sizes[paired]]] = False
    return firsts[is_free]


def _count_pairs(runs: Numbers, others: Numbers) -> tuple[Numbers, Numbers]:
    """For each distinct pair of a run and something else: the run, and how often the pair occurs."""
    width = others.max(initial=0) + 1
    pairs, counts = np.unique(runs * width + others, return_counts=True)
    return pairs // width, counts
