import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topictide.cli import method_options as shared
from topictide.cli.options import current_workspace, format_option, workspace_option
from topictide.errors import InputError
from topictide.methods.catalogue import METHODS

if TYPE_CHECKING:
    from topictide.evaluate.agreement import Labels
    from topictide.evaluate.scoring import Scores
    from topictide.methods.method import Corpus, Method

log = logging.getLogger(__name__)

TRACKERS = ("watch", "query-vector", "cosine")


@click.command("evaluate")
@shared.file_options
@click.option("--method", "names", **shared.METHOD, multiple=True, help=f"Repeatable: {shared.NAMES}.")
@shared.knob_options
@click.option("--tracker", "trackers", type=click.Choice(TRACKERS), multiple=True, help="Repeatable.")
@click.option(
    "--samples",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    help="Given to a tracker, of each label.",
)
@click.option("--by-topic", is_flag=True, help="Add a row for each label.")
@shared.output_option("--plot", (".svg",))
@format_option
@workspace_option
def command(
    names: tuple[str, ...],
    trackers: tuple[str, ...],
    samples: int,
    by_topic: bool,
    plot: Path | None,
    output_format: str,
    **options: Any,
) -> None:
    """Score methods and trackers on a labelled file.

    Unless some are named, all are compared. A row without a label is background.
    K-means and fuzzy C-means are told the number of labels. Nothing is stored.
    """
    workspace, is_all = current_workspace(), not names and not trackers
    knobs = {knob: options.pop(knob) for knob in shared.FLAGS}
    if is_all:
        names, trackers = tuple(METHODS), TRACKERS
    if (plot and not trackers) or (any(knobs.values()) and not names):
        raise InputError("--plot needs a --tracker; --granularity, --threshold and --topics need a --method")
    corpus, labels = shared.read_file(workspace.settings, needs_labels=True, **options)
    methods = shared.chosen_methods(names, workspace.settings, knobs, len(set(labels) - {None}))
    results = {"discovery": _discover(methods, corpus, labels, may_skip=is_all)}
    plot = plot or workspace.reports_folder / f"det-{options['path'].name.partition('.')[0]}.svg"
    try:
        results["tracking"] = _track(trackers, corpus, labels, samples, plot) if trackers else {}
    except InputError as error:
        if not is_all:
            raise
        log.warning("Tracking is left out: %s", error)
    _print(results, by_topic, output_format)
    if results.get("tracking"):
        click.echo(f"DET plot: {plot}", err=output_format != "table")


def _discover(
    methods: "dict[str, Method]", corpus: "Corpus", labels: "Labels", *, may_skip: bool
) -> "dict[str, Scores]":
    from topictide.evaluate.scoring import score_method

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


def _track(
    names: tuple[str, ...], corpus: "Corpus", labels: "Labels", samples: int, plot: Path
) -> "dict[str, Scores]":
    from topictide.evaluate import tracking
    from topictide.evaluate.plots import det_plot

    log.info("Tracking by %s", ", ".join(names))
    ordered = tracking.in_time_order(corpus, labels)
    results = {name: tracking.track_labelled(tracking.TRACKERS[name], *ordered, samples) for name in names}
    shared.write_output(plot, det_plot(results))
    return {name: result.scores() for name, result in results.items()}


def _print(results: "dict[str, dict[str, Scores]]", by_topic: bool, output_format: str) -> None:
    """A table for each task; in the other formats one list, in which an overall row has no label."""
    tables: list[tuple[str, list[dict[str, Any]]]] = []
    for task, scored in results.items():
        tables.append((task, [{"method": name, **scores.overall} for name, scores in scored.items()]))
        if by_topic:
            tables.append(
                (task, [{"method": name, **row} for name in scored for row in scored[name].by_topic])
            )
    if output_format != "table":
        shared.print_measures([{"task": task, **row} for task, rows in tables for row in rows], output_format)
        return
    for task, rows in tables:
        if rows:
            click.echo(task.capitalize() + " by topic" * ("label" in rows[0]))
            shared.print_measures(rows, output_format)
            click.echo()
