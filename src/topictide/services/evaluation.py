"""Scoring and tuning methods on a file. Nothing is stored."""

import logging
import math
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from topictide.collect.files.columns import Options
from topictide.collect.files.reading import FileError, read_documents
from topictide.documents import Reject
from topictide.errors import InputError
from topictide.evaluate.agreement import Labels
from topictide.evaluate.scoring import Scores, score_method
from topictide.evaluate.tracking import TRACKERS, Tracking, in_time_order, track_labelled
from topictide.methods.catalogue import METHODS, build_method
from topictide.methods.method import Corpus, Method
from topictide.methods.single_pass_star import THRESHOLDS
from topictide.settings import Settings
from topictide.text.recipe import Recipe

log = logging.getLogger(__name__)

# The option that sets each method's parameter.
FLAGS = {"granularity": "--granularity", "threshold": "--threshold", "topic_count": "--topics"}
# Methods hold all their documents in memory at once.
MOST_DOCUMENTS = 100_000
LABEL = "label"


def chosen_methods(
    names: Sequence[str], settings: Settings, given: Mapping[str, Any], topic_count: int | None = None
) -> dict[str, Method]:
    """Each with its parameter as `given`, else as the workspace sets it, else at its default."""
    for parameter, flag in FLAGS.items():
        if given[parameter] is not None and all(METHODS[name].parameter != parameter for name in names):
            right = FLAGS[METHODS[names[0]].parameter]
            raise InputError(f"{flag} does not apply to {', '.join(names)}; use {right}")
    if math.isnan(given["threshold"] or 0):
        raise InputError("--threshold is not a number; give one between 0 and 1")
    configured = {
        "vote": settings.granularity,
        "single-pass-star": settings.threshold or THRESHOLDS[settings.granularity],
    }
    values = {**given, "topic_count": given["topic_count"] or topic_count}
    return {
        name: build_method(name, values[METHODS[name].parameter] or configured.get(name)) for name in names
    }


def check_size(count: int, place: str, fix: str) -> None:
    if count > MOST_DOCUMENTS:
        raise InputError(f"{place} has over {MOST_DOCUMENTS:,} documents; {fix}")


def read_file(
    settings: Settings, path: Path, label: str | None, *, needs_labels: bool, **layout: Any
) -> tuple[Corpus, list[str | None]]:
    """The file's documents, tokenised as the workspace's settings say, and the label of each."""

    def read(extra: str | None) -> list:
        rows = read_documents(path, Options(extra=extra, **layout), zone=settings.zone)
        return list(islice(rows, MOST_DOCUMENTS + 1))

    try:
        rows = read(label or LABEL)
    except FileError as error:
        if label or error.reason != f"has no column {LABEL!r}":
            raise
        if needs_labels:
            raise InputError(f"{error}. Name the column of labels with --label") from error
        rows = read(None)
    check_size(len(rows), path.name, "take a part of it")
    if rejects := [row for row in rows if isinstance(row, Reject)]:
        log.warning(
            "Rows left out: %d. The first is %s: %s", len(rejects), rejects[0].place, rejects[0].reason
        )
    rows = [row for row in rows if not isinstance(row, Reject)]
    if len(rows) < 2:
        raise InputError(f"{path.name} has fewer than two documents; give a table with one in each row")
    labels = [row.extra or None for row in rows]
    if (needs_labels or label) and not any(labels):
        raise InputError(f"{path.name}: the column {label or LABEL!r} is empty; name the labels with --label")
    log.info("Tokenising %s documents", f"{len(rows):,}")
    recipe = Recipe(settings.segmenter, settings.user_words, settings.stop_words)
    return Corpus.of([row.document for row in rows], recipe), labels


def score_methods(
    methods: Mapping[str, Method], corpus: Corpus, labels: Labels, *, may_skip: bool = False
) -> dict[str, Scores]:
    """With `may_skip`, a method that cannot take this corpus is left out with a warning."""
    results = {}
    for name, method in methods.items():
        log.info("Clustering by %s", name)
        try:
            results[name] = score_method(method, corpus, labels)
        except InputError as error:
            if not may_skip:
                raise
            log.warning("%s is left out: %s", name, error)
    return results


def score_trackers(
    names: Sequence[str], corpus: Corpus, labels: Labels, samples: int, *, may_skip: bool = False
) -> dict[str, Tracking]:
    """With `may_skip`, a corpus that has no story to track gives no results and a warning."""
    if not names:
        return {}
    log.info("Tracking by %s", ", ".join(names))
    ordered = in_time_order(corpus, labels)
    try:
        return {name: track_labelled(TRACKERS[name], *ordered, samples) for name in names}
    except InputError as error:
        if not may_skip:
            raise
        log.warning("Tracking is left out: %s", error)
        return {}
