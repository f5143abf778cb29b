"""Deciding which sides in different languages are one story.

A pair is judged by its margin over each side's other neighbours, as in bitext mining (Artetxe and Schwenk,
2019). Ours are the test against look-alikes, and the rules that keep a link from fusing two stories.
"""

from collections import Counter, defaultdict

import numpy as np

from topictide.crosslingual.scoring import Rows, Scorer, Scores, Sides
from topictide.sparse.neighbours import nearest_among
from topictide.sparse.vectors import entry_rows, top_k

# The margin that joins two sides. Lower finds more counterparts, and joins other news of the same subject.
LEAST_MARGIN = 0.05
# That is for profiles of up to this many keys. Longer ones share more by chance, and need more.
BRIEF_KEYS = 20
# A pair's margin is its score less BACKGROUND times that of either side's RANK-th neighbour.
BACKGROUND, RANK = 1.5, 10
# A side that scores this many times better elsewhere is a look-alike, and a link must beat it by as much.
LOOK_ALIKE = 1.5
# A second topic of one language joins only with this share of the best one's score.
SECOND = 0.33
# Neighbours are sought by this many top keys, in champion lists this long, and so many are scored.
SEARCH_KEYS, SEARCH_CHAMPIONS, NEIGHBOURS = 40, 200, 16
# Sides whose neighbours are scored at once, which bounds the memory.
QUERIES = 2_000

# Two rows of sides, and their score.
Pairs = tuple[Rows, Rows, Scores]


def find_stories(sides: Sides) -> list[list[int]]:
    """Groups of topics that are each one story."""
    scorer = Scorer(sides)
    pairs = _score_neighbours(sides, scorer, np.flatnonzero(sides.is_changed))
    met = np.unique(pairs[1][(pairs[2] >= LEAST_MARGIN) & ~sides.is_changed[pairs[1]]])
    left, right, scores = _both_ways(pairs, _score_neighbours(sides, scorer, met))
    if not len(scores):
        return []

    # A side has neighbours in each other language. Each pair is in one such list at each of its ends.
    count = sides.languages.max() + 1
    own, other = left * count + sides.languages[right], right * count + sides.languages[left]
    size = len(sides.sizes) * count
    best, background = (_ranked(own, scores, rank, size) for rank in (1, RANK))
    is_taken = best[other] > LOOK_ALIKE * scores
    look_alike = _ranked(own[is_taken], scores[is_taken], 1, size)

    # Each link is judged from the side whose best it is.
    is_best = (scores == best[own]) & (scores >= LEAST_MARGIN)
    links = np.flatnonzero(is_best & (sides.is_changed[left] | sides.is_changed[right]))
    links = links[np.argsort(-scores[links], kind="stable")]
    left, right, scores, own, other = left[links], right[links], scores[links], own[links], other[links]
    named = scores * scorer.name_discounts(left, right)
    keys = np.diff(sides.profiles.starts)
    least = LEAST_MARGIN * np.sqrt(np.maximum(np.minimum(keys[left], keys[right]) / BRIEF_KEYS, 1))
    is_clear = named - BACKGROUND * np.maximum(background[own], background[other]) >= least
    # A second topic must keep up with the first, and a first must beat the look-alikes.
    rival = np.minimum(look_alike[own], look_alike[other])
    is_clear &= named >= np.where(is_taken[links], SECOND * best[other], LOOK_ALIKE * rival)
    is_clear &= ~(sides.is_parted[left] | sides.is_parted[right])
    return _join(sides, left[is_clear], right[is_clear])


def _score_neighbours(sides: Sides, scorer: Scorer, rows: Rows) -> Pairs:
    """These sides, each paired with its nearest in each other language."""
    found = [(np.zeros(0, int), np.zeros(0, int), np.zeros(0))]
    for language in np.unique(sides.languages):
        queries, others = rows[sides.languages[rows] != language], np.flatnonzero(sides.languages == language)
        if not len(queries):
            continue
        searched = top_k(scorer.vectors[queries], SEARCH_KEYS)
        near = nearest_among(searched, scorer.vectors[others], NEIGHBOURS, SEARCH_CHAMPIONS)
        for start in range(0, len(queries), QUERIES):
            if (part := near[start : start + QUERIES]).nnz:
                left, right = queries[start + entry_rows(part)], others[part.indices]
                found.append((left, right, scorer.score(left, right)))
    left, right, scores = map(np.concatenate, zip(*found, strict=True))
    return left, right, scores


def _both_ways(*pairs: Pairs) -> Pairs:
    """Every pair once in each order."""
    left, right, scores = map(np.concatenate, zip(*pairs, strict=True))
    left, right = np.append(left, right), np.append(right, left)
    _, firsts = np.unique(left * (left.max(initial=0) + 1) + right, return_index=True)
    return left[firsts], right[firsts], np.tile(scores, 2)[firsts]


def _ranked(lists: Rows, scores: Scores, rank: int, size: int) -> Scores:
    """The score of this rank, counting from 1, in each of `size` lists. It is 0 where a list is shorter."""
    order = np.lexsort((-scores, lists))
    lists, scores = lists[order], scores[order]
    is_ranked = np.arange(len(lists)) - np.searchsorted(lists, lists) == rank - 1
    ranked = np.zeros(size)
    ranked[lists[is_ranked]] = scores[is_ranked]
    return ranked


def _join(sides: Sides, left: Rows, right: Rows) -> list[list[int]]:
    """Follow the links in order. Two topics that a user has corrected never meet."""
    sizes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for topic_id, language, size in np.stack(
        [sides.topic_ids, sides.languages, sides.sizes], axis=1
    ).tolist():
        sizes[topic_id][language] = size
    pinned = set(sides.topic_ids[sides.is_pinned].tolist())
    stories: dict[int, list[int]] = {}
    for ends in zip(sides.topic_ids[left].tolist(), sides.topic_ids[right].tolist(), strict=True):
        one, other = (stories.setdefault(topic_id, [topic_id]) for topic_id in ends)
        if one is other or not (pinned.isdisjoint(one) or pinned.isdisjoint(other)):
            continue
        first, second = (sum((sizes[topic_id] for topic_id in story), Counter()) for story in (one, other))
        # A side vouches for no more documents than it has, so that one round-up cannot fuse two big stories.
        fused = first & second
        if fused.total() <= sum(size for language, size in (first + second).items() if language not in fused):
            one += other
            stories.update(dict.fromkeys(other, one))
    return [story for topic_id, story in stories.items() if len(story) > 1 and story[0] == topic_id]
