"""Minimise a loss, by L-BFGS where its gradient is exact and by Adam where it is sampled."""

import logging
import math
import time
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy.optimize import minimize

from rte_mln.errors import RunError, progress
from rte_mln.mln.grounding.arrays import Floats

_log = logging.getLogger(__name__)
Loss: TypeAlias = Callable[[Floats], tuple[float, Floats]]
_MAX_ITERATIONS = 5000
_FEWEST_STEPS, _MOST_STEPS = 120, 600
# Learning by samples takes fewer steps where all would cost more than this many tests.
_MOST_WORK = 200_000_000
_FIRST_RATE = 0.2
_CUT_SHORT = "warning: the time limit stopped learning. These are the best weights so far."


def by_lbfgs(
    loss: Loss,
    start: Floats,
    deadline: float = math.inf,
    tolerance: float = 1e-11,
    bounds: list[tuple[float | None, float | None]] | None = None,
) -> Floats:
    if not len(start):
        return start
    options = {"maxiter": _MAX_ITERATIONS, "ftol": tolerance}
    with progress(title="Learning", unit=" steps") as bar:

        def after_a_step(_: Floats) -> None:
            bar.update()
            if time.monotonic() > deadline:
                _log.warning(_CUT_SHORT)
                raise StopIteration

        result = minimize(
            loss,
            start,
            jac=True,
            method="L-BFGS-B",
            options=options,
            bounds=bounds,
            callback=after_a_step,
        )
    if result.nit >= _MAX_ITERATIONS:
        raise RunError("learning did not converge. Tighten the priors with //@ sd.")
    return np.asarray(result.x)


def by_adam(
    loss: Loss, start: Floats, units: Floats, work: int = 0, deadline: float = math.inf
) -> Floats:
    """The mean of the last half of the steps.

    `units` is the size of a weight of 1 on each axis, and `work` the tests that a gradient takes.
    """
    steps = min(max(_MOST_WORK // (work + 1), _FEWEST_STEPS), _MOST_STEPS)
    point, total = start.copy(), np.zeros(len(start))
    mean, square = np.zeros((2, len(start)))
    for step in progress(range(1, steps + 1), "Learning", unit=" steps"):
        if time.monotonic() > deadline:
            _log.warning(_CUT_SHORT)
            return point
        _, gradient = loss(point)
        mean += 0.2 * (gradient - mean)
        square += 0.03 * (gradient**2 - square)
        direction = mean / (1 - 0.8**step) / (np.sqrt(square / (1 - 0.97**step)) + 1e-9)
        point -= _FIRST_RATE / (1 + step / 30) * units * direction
        total += point * (step > steps // 2)
    return total / (steps - steps // 2)
