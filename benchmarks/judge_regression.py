"""Logistic regression with a few tanh units, pruned until few weights are left."""

import numpy as np
from scipy.optimize import OptimizeResult, minimize
from scipy.special import expit

from topictide.discover.evidence import Evidence
from topictide.discover.judge import Judge, Score

# Units, and all the numbers that the judge keeps. Ten times as many gain under 0.01 on unseen topics.
UNITS, NUMBERS = 6, 60
# The first pulls all weights in. The second drives the idle ones to zero, while there are any to prune.
DECAY, SPARSITY = 3e-5, 1e-4
STARTS = 4


def fit_sparse(evidence: Evidence, wanted: np.ndarray, random: np.random.Generator) -> Judge:
    values = np.column_stack(list(evidence.values()))
    mean, spread = values.mean(axis=0), values.std(axis=0)
    inputs = np.column_stack([(values - mean) / spread, np.ones(len(values))]).astype(np.float32)
    is_kept = np.ones(UNITS + inputs.shape[1] * (UNITS + 1), bool)

    def descend(start: np.ndarray, steps: int) -> OptimizeResult:
        given = inputs, wanted.astype(np.float32), is_kept
        return minimize(_loss, start * is_kept, given, "L-BFGS-B", jac=True, options={"maxiter": steps})

    starts = (descend(random.normal(0, 0.2, len(is_kept)), 200) for _ in range(STARTS))
    numbers = min(starts, key=lambda found: found.fun).x
    while (excess := is_kept.sum() - NUMBERS) > 0:
        is_kept[np.argsort(np.where(is_kept, _sway(numbers), np.inf))[: max(1, excess // 3)]] = False
        numbers = descend(numbers, 60).x

    weights, heights = _unpack(numbers)
    scaled = weights[:-1] / spread[:, None]
    linear, *scores = (
        Score(
            round(float(offset), 3),
            {name: round(float(weight), 3) for name, weight in zip(evidence, column, strict=True) if weight},
        )
        for offset, column in zip(weights[-1] - mean @ scaled, scaled.T, strict=True)
    )
    return Judge(linear, list(zip(heights.round(3).tolist(), scores, strict=True)))


def _unpack(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights, with the offsets as the last row and the linear part as the first column; units' heights."""
    return numbers[UNITS:].reshape(-1, UNITS + 1), numbers[:UNITS]


def _loss(
    numbers: np.ndarray, inputs: np.ndarray, wanted: np.ndarray, is_kept: np.ndarray
) -> tuple[float, np.ndarray]:
    weights, heights = _unpack(numbers.astype(np.float32))
    sums = inputs @ weights
    hidden = np.tanh(sums[:, 1:])
    odds = sums[:, 0] + hidden @ heights
    errors = (expit(odds) - wanted) / len(wanted)
    slopes = np.column_stack([errors, errors[:, None] * (1 - hidden**2) * heights])
    gradient = np.concatenate([errors @ hidden, (inputs.T @ slopes).ravel()])
    error = np.mean(np.logaddexp(0, odds) - wanted * odds, dtype=np.float64)
    sizes, sparsity = np.sqrt(numbers**2 + 1e-4), SPARSITY * (is_kept.sum() > NUMBERS)
    return (
        error + DECAY * numbers @ numbers + sparsity * sizes.sum(),
        (gradient + 2 * DECAY * numbers + sparsity * numbers / sizes) * is_kept,
    )


def _sway(numbers: np.ndarray) -> np.ndarray:
    """How much each number moves the odds. Offsets and heights always stay."""
    weights, heights = _unpack(np.abs(numbers))
    sway = weights * np.append(1, heights / 2)
    sway[-1] = np.inf
    return np.append(np.full(UNITS, np.inf), sway)
