import logging
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from topictide.cli import method_options as shared
from topictide.cli.options import current_workspace, format_option, workspace_option
from topictide.evaluate.plots import tuning_plot
from topictide.evaluate.tuning import best_trial, sweep
from topictide.methods.catalogue import METHODS
from topictide.services.evaluation import FLAGS, read_file

log = logging.getLogger(__name__)


@click.command("tune")
@shared.file_options
@click.option("--method", "name", **shared.METHOD, help=f"{shared.NAMES}.  [default: the workspace's]")
@shared.output_option("--plot", (".svg",))
@format_option
@workspace_option
def command(name: str | None, plot: Path | None, output_format: str, **options: Any) -> None:
    """Find the granularity, threshold or number of topics that suits a file.

    It judges by the labels where there are some, and else by silhouette. No setting is changed.
    """

    workspace = current_workspace()
    name = name or workspace.settings.method
    parameter = FLAGS[METHODS[name].parameter].removeprefix("--")
    trials = []
    for trial in sweep(name, *read_file(workspace.settings, needs_labels=False, **options)):
        log.info("Tried %s %s", parameter, trial.setting)
        trials.append(trial)
    best = best_trial(name, trials)
    plot = plot or workspace.reports_folder / f"tune-{options['path'].name.partition('.')[0]}-{name}.svg"
    shared.write_output(plot, tuning_plot(f"Tuning {name}", parameter.capitalize(), trials, best))

    rows = [{key: value for key, value in asdict(t).items() if value is not None} for t in trials]
    for row, trial in zip(rows, trials, strict=True):
        row["best"] = "*" * (trial is best) if output_format == "table" else trial is best
    shared.print_measures(rows, output_format)
    measure = (
        "the shrunk silhouette, as the file has no labels" if best.f1 is None else "B-cubed F1 on the labels"
    )
    click.echo(f"\nPlot: {plot}\nJudged by {measure}.", err=output_format != "table")
    click.echo(_advice(name, parameter, best.setting, workspace.settings_path), err=output_format != "table")


def _advice(name: str, parameter: str, setting: str | float, settings_path: Path) -> str:
    if name in ("vote", "single-pass-star"):
        value = f'"{setting}"' if isinstance(setting, str) else setting
        return f'To use it, set in {settings_path}:\nmethod = "{name}"\n{parameter} = {value}'
    return f"To use it:\ntopictide cluster --method {name} --{parameter} {setting}"
