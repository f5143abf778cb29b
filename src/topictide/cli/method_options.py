"""What `cluster`, `evaluate` and `tune` share: choosing a method, reading a file, and writing one."""

import logging
import math
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topictide.cli.options import column_option, date_order_option
from topictide.errors import InputError
from topictide.methods.catalogue import METHODS, build_method

if TYPE_CHECKING:
    from topictide.methods.method import Corpus, Method
    from topictide.settings import Settings

log = logging.getLogger(__name__)

Command = Callable[..., None]
METHOD: dict[str, Any] = {"type": click.Choice(list(METHODS)), "metavar": "NAME"}
NAMES = ", ".join(METHODS)
FLAGS = {"granularity": "--granularity", "threshold": "--threshold", "topic_count": "--topics"}
# These commands hold all their documents in memory at once.
MOST_DOCUMENTS = 100_000
LABEL = "label"


def _all_of(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


knob_options = _all_of(
    click.option("--granularity", type=click.Choice(["finer", "normal", "broader"]), help="Of vote."),
    click.option(
        "--threshold",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        help="Of the single-pass methods.",
    ),
    click.option("--topics", "topic_count", type=click.IntRange(1), help="Of k-means and fuzzy C-means."),
)
file_options = _all_of(
    click.argument("path", metavar="FILE", type=click.Path(exists=True, dir_okay=False, path_type=Path)),
    click.option("--label", metavar="NAME", help=f"The column of labels.  [default: {LABEL}]"),
    column_option,
    date_order_option,
)


def output_option(flag: str, suffixes: tuple[str, ...]) -> Callable[[Command], Command]:
    """A file to write. A wrong name is refused before the work, not after."""

    def check(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in suffixes:
            raise click.BadParameter(f"give a name that ends in {' or '.join(suffixes)}")
        return path

    return click.option(
        flag,
        type=click.Path(dir_okay=False, path_type=Path),
        callback=check,
        help=f"The {' or '.join(suffixes)} file to write.  [default: in the workspace's reports]",
    )


def write_output(path: Path, content: str, encoding: str = "utf-8") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding))
    return path


def chosen_methods(
    names: Sequence[str], settings: "Settings", given: dict[str, Any], topic_count: int | None = None
) -> "dict[str, Method]":
    """Each with its knob as `given`, else as the workspace sets it, else at its default."""
    from topictide.methods.single_pass_star import THRESHOLDS

    for knob, flag in FLAGS.items():
        if given[knob] is not None and all(METHODS[name].knob != knob for name in names):
            raise InputError(
                f"{flag} does not apply to {', '.join(names)}; use {FLAGS[METHODS[names[0]].knob]}"
            )
    if math.isnan(given["threshold"] or 0):
        raise InputError("--threshold is not a number; give one between 0 and 1")
    own = {
        "vote": settings.granularity,
        "single-pass-star": settings.threshold or THRESHOLDS[settings.granularity],
    }
    knobs = given | {"topic_count": given["topic_count"] or topic_count}
    return {name: build_method(name, knobs[METHODS[name].knob] or own.get(name)) for name in names}


def check_size(count: int, place: str, fix: str) -> None:
    if count > MOST_DOCUMENTS:
        raise InputError(f"{place} has over {MOST_DOCUMENTS:,} documents; {fix}")


def read_file(
    settings: "Settings", path: Path, label: str | None, *, needs_labels: bool, **layout: Any
) -> "tuple[Corpus, list[str | None]]":
    """The file's documents, tokenised as the workspace's settings say, and the label of each."""
    from topictide.collect.files.columns import Options
    from topictide.collect.files.reading import FileError, read_documents
    from topictide.documents import Reject
    from topictide.methods.method import Corpus
    from topictide.text.recipe import Recipe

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


def print_measures(rows: Sequence[dict[str, Any]], output_format: str) -> None:
    """Rows may lack some columns. A table rounds its numbers, and the other formats do not."""
    from topictide.cli.terminal import print_rows

    def shown(name: str, value: object) -> object:
        if output_format == "table" and isinstance(value, float) and name != "setting":
            return f"{value:.{4 if name in ('false_alarm', 'cost') else 3}f}"
        return value

    header = list(dict.fromkeys(name for row in rows for name in row))
    names = [name.replace("_", " ") for name in header] if output_format == "table" else header
    print_rows(names, [[shown(name, row.get(name)) for name in header] for row in rows], output_format)
