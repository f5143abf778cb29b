from pathlib import Path
from typing import Any

import click

from topictide.cli import method_options as shared
from topictide.cli.options import current_workspace, format_option, workspace_option
from topictide.errors import InputError
from topictide.evaluate.plots import det_plot
from topictide.evaluate.scoring import Scores
from topictide.evaluate.tracking import TRACKERS
from topictide.methods.catalogue import METHODS
from topictide.services import evaluation


@click.command("evaluate")
@shared.file_options
@click.option("--method", "names", **shared.METHOD, multiple=True, help=f"Repeatable: {shared.NAMES}.")
@shared.parameter_options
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
    given = {parameter: options.pop(parameter) for parameter in evaluation.FLAGS}
    if is_all:
        names, trackers = tuple(METHODS), tuple(TRACKERS)
    if (plot and not trackers) or (any(given.values()) and not names):
        raise InputError("--plot needs a --tracker; --granularity, --threshold and --topics need a --method")
    corpus, labels = evaluation.read_file(workspace.settings, needs_labels=True, **options)
    methods = evaluation.chosen_methods(names, workspace.settings, given, len(set(labels) - {None}))
    discovered = evaluation.score_methods(methods, corpus, labels, may_skip=is_all)
    tracked = evaluation.score_trackers(trackers, corpus, labels, samples, may_skip=is_all)
    tracking = {name: result.scores() for name, result in tracked.items()}
    _print({"discovery": discovered, "tracking": tracking}, by_topic, output_format)
    if tracked:
        plot = plot or workspace.reports_folder / f"det-{options['path'].name.partition('.')[0]}.svg"
        click.echo(f"DET plot: {shared.write_output(plot, det_plot(tracked))}", err=output_format != "table")


def _print(results: dict[str, dict[str, Scores]], by_topic: bool, output_format: str) -> None:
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
