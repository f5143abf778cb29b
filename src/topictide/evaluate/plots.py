"""The DET plot and the tuning curve, as SVG drawn by leather."""

import io
from collections.abc import Mapping, Sequence

import leather
import numpy as np
from scipy.special import ndtri

from topictide.evaluate.tracking import Tracking
from topictide.evaluate.tuning import Trial

COLOURS = ("#0b5563", "#c65f2e", "#eab464", "#4fa3a5")
WIDTH, HEIGHT = 720, 540
# The ticks of a DET plot's axes. Rates beyond the ends are drawn at the edge.
FALSE_ALARMS = (0.0001, 0.001, 0.01, 0.05, 0.2, 0.5)
MISSES = (0.005, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95)


class _UnlistedDots(leather.Dots):
    def legend_to_svg(self, *_: object) -> list:
        return []


def det_plot(results: Mapping[str, Tracking]) -> str:
    """Miss against false alarm on normal-deviate scales, with a dot where each tracker's threshold is."""
    chart = leather.Chart(
        "Detection error trade-off (lower left is better; a dot is the tracker's threshold)"
    )
    for rates, name, add_scale, add_axis in (
        (FALSE_ALARMS, "False alarms", chart.add_x_scale, chart.add_x_axis),
        (MISSES, "Misses", chart.add_y_scale, chart.add_y_axis),
    ):
        ticks = ndtri(rates).tolist()
        add_scale(ticks[0], ticks[-1])
        add_axis(ticks, lambda _, index, __, rates=rates: f"{100 * rates[index]:g}%", name)
    for index, (name, result) in enumerate(results.items()):
        colour, errors = COLOURS[index % len(COLOURS)], result.errors
        chart.add_line(_deviates(result.false_alarms, result.misses), name=name, stroke_color=colour)
        chosen = _deviates([errors.false_alarms.mean()], [errors.misses.mean()])
        chart.add_series(leather.Series(chosen), _UnlistedDots(colour, radius=5))
    return _text(chart)


def _deviates(false_alarms: np.typing.ArrayLike, misses: np.typing.ArrayLike) -> list[tuple[float, float]]:
    across = ndtri(np.clip(false_alarms, FALSE_ALARMS[0], FALSE_ALARMS[-1])).tolist()
    return list(zip(across, ndtri(np.clip(misses, MISSES[0], MISSES[-1])).tolist(), strict=True))


def tuning_plot(title: str, knob: str, trials: Sequence[Trial], best: Trial) -> str:
    """The merit of each setting, evenly spaced in the order in which they were tried."""
    chart = leather.Chart(title)
    merit = "Shrunk silhouette" if best.f1 is None else "B-cubed F1"
    chart.add_x_scale(-0.5, len(trials) - 0.5)
    chart.add_x_axis(list(range(len(trials))), lambda place, *_: str(trials[place].setting), knob)
    merits = [trial.merit for trial in trials]
    # Leather cannot scale a flat line by itself.
    chart.add_y_scale(min(*merits, 0), 1.1 * max(*merits, 0.01))
    chart.add_y_axis(tick_formatter=lambda value, *_: f"{float(value):.3g}", name=merit)
    chart.add_line(list(enumerate(merits)), name=merit, stroke_color=COLOURS[0])
    chart.add_dots([(trials.index(best), best.merit)], name="To use", fill_color=COLOURS[1], radius=6)
    return _text(chart)


def _text(chart: leather.Chart) -> str:
    text = io.StringIO()
    chart.to_svg(text, WIDTH, HEIGHT)
    return text.getvalue()
