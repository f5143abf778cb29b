"""Rerun paper 5's comparisons, with 1, 2 and 4 samples. docs/how-it-works/tracking.md reads the results.

python benchmarks/tracking.py [--corpora FOLDER]
"""

import argparse
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mean

from topictide.evaluate.agreement import Labels
from topictide.evaluate.tracking import in_time_order, track_labelled
from topictide.services.evaluation import read_file
from topictide.settings import Settings
from topictide.track.default import DefaultTracker
from topictide.track.query_vector import SELECTORS, QueryVectorTracker, cosine_tracker
from topictide.track.tracker import Collection, Tracker

SAMPLE_COUNTS = (1, 2, 4)
TERM_COUNTS = (10, 30, 50, 90, 150, 300)
# The same stories are followed with every number of samples, so each needs more documents than the most.
LEAST_SIZE = max(SAMPLE_COUNTS) + 1
# A post or a headline has fewer terms than a query may keep, which leaves nothing to select.
SHORT = ("zh-posts", "en-headlines")

PLAIN = QueryVectorTracker("tfidf", fusion=False, double_filter=False)
CAPLOC = replace(PLAIN, selector="caploc")
TRACKERS: dict[str, Tracker] = {
    "TFIDF": PLAIN,
    "CAPLOC": CAPLOC,
    "TFIDF, fusion": replace(PLAIN, fusion=True),
    "CAPLOC, fusion": replace(CAPLOC, fusion=True),
    "TFIDF, double filter": replace(PLAIN, double_filter=True),
    "CAPLOC, fusion, double filter": QueryVectorTracker(),
    "Cosine, all terms": cosine_tracker(),
}


@cache
def read_collections(corpora: Path) -> dict[str, tuple[Collection, Labels]]:
    return {
        path.name.partition(".")[0]: in_time_order(*read_file(Settings(), path, None, needs_labels=True))
        for path in sorted(corpora.glob("*.jsonl.gz"))
    }


def costs(tracker: Tracker, corpora: Path, sample_count: int, measure: str = "lowest_cost") -> list[float]:
    """The cost on each corpus of articles; by default, at the threshold that is best for that corpus."""
    return [
        track_labelled(tracker, collection, labels, sample_count, LEAST_SIZE).scores().overall[measure]
        for name, (collection, labels) in read_collections(corpora).items()
        if name not in SHORT
    ]


def compare(corpora: Path) -> None:
    print("Mean normalised cost on articles, each corpus at its best threshold (corpora that beat TFIDF)\n")
    _header("Tracker", *(f"{count} sample{'s' * (count > 1)}" for count in SAMPLE_COUNTS))
    plain = {count: costs(PLAIN, corpora, count) for count in SAMPLE_COUNTS}
    for name, tracker in TRACKERS.items():
        _row(name, *(_against(costs(tracker, corpora, count), plain[count]) for count in SAMPLE_COUNTS))
    default = {count: costs(DefaultTracker(), corpora, count, "normalised_cost") for count in SAMPLE_COUNTS}
    _row("The default, with no threshold set", *(_against(default[n], plain[n]) for n in SAMPLE_COUNTS))

    print("\nThe same, with one sample, by the number of terms\n")
    _header("Selector", *map(str, TERM_COUNTS))
    for selector in SELECTORS:
        trackers = (replace(PLAIN, selector=selector, term_count=count) for count in TERM_COUNTS)
        _row(selector.upper(), *(f"{mean(costs(tracker, corpora, 1)):.3f}" for tracker in trackers))


def _against(own: list[float], plain: list[float]) -> str:
    wins = sum(cost < other for cost, other in zip(own, plain, strict=True))
    return f"{mean(own):.3f}" + ("" if own == plain else f" ({wins} of {len(own)})")


def _header(*cells: str) -> None:
    _row(*cells)
    print("|---" * len(cells) + "|")


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, default=Path("../shared/corpora"))
    compare(parser.parse_args().corpora)
