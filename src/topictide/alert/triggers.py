"""Which of the last day's topics are news."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

Measures = Mapping[str, Any]

# The burst score for an alert: six documents of a topic with no past. Lower lets chance clusters through.
BURST = 4.0
# Large topics pass any score on a slight rise, so a burst must also be this many times the day before.
GROWTH = 2
# The sources that make a new topic news. Two are often one site and its reprinter.
SOURCES = 3
# Only the largest few stories of the moment alert. This, not a threshold, keeps the number of alerts a day
# the same for five sites as for five hundred.
STORIES = 5
# A topic has been told if it holds this share of an alert's documents, or they are this share of its own.
# Lower would let a stray document silence a topic; higher would tell both halves of a split again.
TOLD_SHARE = 1 / 3


def kind_of(topic: Measures, has_earlier_run: bool) -> str | None:
    # On a workspace's first day no topic has a past, but one that a later run brought is still new.
    is_new = topic["is_new"] or (has_earlier_run and topic["total_count"] == topic["attention"])
    if is_new and topic["source_count"] >= SOURCES:
        return "spread"
    if (topic["burst"] or 0) >= BURST and topic["attention"] >= GROWTH * topic["previous_attention"]:
        return "burst"
    return None


def already_told(holdings: Sequence[Measures], topics: Sequence[Measures]) -> set[int]:
    sizes = {topic["topic_id"]: topic["attention"] for topic in topics}
    told = set()
    for held in holdings:
        smaller = min(held["told_count"], sizes.get(held["topic_id"], math.inf))
        if held["held_count"] >= TOLD_SHARE * smaller:
            told.add(held["topic_id"])
    return told


def untold_stories(
    candidates: Sequence[Measures], told: set[int], related: Mapping[int, set[int]]
) -> Iterator[Measures]:
    """Of the largest stories, those not yet told. Related topics are one story, which the largest leads."""
    leaders: set[int] = set()
    for topic in candidates:
        story = related.get(topic["topic_id"], set()) | {topic["topic_id"]}
        if len(leaders) < STORIES and story.isdisjoint(leaders):
            leaders.add(topic["topic_id"])
            if story.isdisjoint(told):
                yield topic
