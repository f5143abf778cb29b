"""The DET plot and the tuning curve, as SVG."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import ndtri

from topictide.charts import line_chart
from topictide.evaluate.scoring import Trial
from topictide.evaluate.tracking import Tracking

# The ticks of a DET plot's axes. Rates beyond the ends are drawn at the edge.
FALSE_ALARMS = (0.0001, 0.001, 0.01, 0.05, 0.2, 0.5)
MISSES = (0.005, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95)


def det_plot(results: Mapping[str, Tracking]) -> str:
    """Miss against false alarm on normal-deviate scales, with a dot where each tracker's threshold is."""
    return line_chart(
        "Detection error trade-off (lower left is better; a dot is the tracker's threshold)",
        {name: _deviates(result.false_alarms, result.misses) for name, result in results.items()},
        ("False alarms", {float(ndtri(rate)): f"{100 * rate:g}%" for rate in FALSE_ALARMS}),
        ("Misses", {float(ndtri(rate)): f"{100 * rate:g}%" for rate in MISSES}),
        {
            name: _deviates([result.errors.false_alarms.mean()], [result.errors.misses.mean()])[0]
            for name, result in results.items()
        },
    )


def _deviates(false_alarms: np.typing.ArrayLike, misses: np.typing.ArrayLike) -> list[tuple[float, float]]:
    across = ndtri(np.clip(false_alarms, FALSE_ALARMS[0], FALSE_ALARMS[-1])).tolist()
    return list(zip(across, ndtri(np.clip(misses, MISSES[0], MISSES[-1])).tolist(), strict=True))


def tuning_plot(title: str, knob: str, trials: Sequence[Trial], best: Trial) -> str:
    """The merit of each setting, evenly spaced in the order in which they were tried."""
    merit = "Shrunk silhouette" if best.f1 is None else "B-cubed F1"
    merits = [trial.merit for trial in trials]
    ticks = np.linspace(min(*merits, 0), 1.1 * max(*merits, 0.01), 6).tolist()
    return line_chart(
        f"{title} (the dot is the setting to use)",
        {merit: list(enumerate(merits))},
        (knob, {place: str(trial.setting) for place, trial in enumerate(trials)}),
        (merit, {tick: f"{tick:.2g}" for tick in ticks}),
        {merit: (trials.index(best), best.merit)},
    )
