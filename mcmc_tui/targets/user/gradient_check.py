"""Hold a user's gradient against central differences."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.errors import ModelError
from mcmc_tui.marginal import Floats
from mcmc_tui.targets.user.interpreted import Interpreted
from mcmc_tui.text import printable

_MOST_GROUPS = 32  # a larger parameter is checked along random directions that together cover it
_STEPS = 10.0 ** np.arange(-2, -16, -1)
_TOLERANCE = 1e-4


def check_gradient(model: Interpreted, probes: list[Floats], place: str) -> None:
    """Raise for the first parameter whose gradient is wrong at one of the probes."""
    layout, rng = model.definition.layout, np.random.default_rng(0)
    for position in probes:
        values, slopes = layout.constrained(position), np.full(layout.size, np.nan)
        model.with_slopes(values, slopes)
        gradient = layout.pulled_back(position, slopes)
        for slot in layout.slots:
            indices = np.arange(layout.dimension)[slot.position]
            for group in np.array_split(indices, min(len(indices), _MOST_GROUPS)):
                if (index := _wrong_among(group, model, position, gradient, rng)) is not None:
                    element = slot.values.start + index - slot.position.start
                    account = _account(model, values, slopes, element, slot.name, slot.is_tied)
                    raise ModelError(f"{place}: {account}\nat {model.definition.shown(values)}")


def _account(model: Interpreted, values: Floats, slopes: Floats, element: int, parameter: str, is_tied: bool) -> str:
    if is_tied:
        return f"grad_log_prob is wrong for {parameter}: it does not match the differences of log_prob."
    direction = np.zeros(len(values))
    direction[element] = abs(values[element]) or 1.0
    slope = _slope(lambda step: model.log_prob(values + step * direction))[0] / direction[element]
    name = printable(model.definition.names[element])
    return (
        f"grad_log_prob is wrong for {name}: it gives {slopes[element]:.6g}, but the slope of log_prob is {slope:.6g}"
    )


def _wrong_among(
    group: NDArray[np.intp], model: Interpreted, position: Floats, gradient: Floats, rng: np.random.Generator
) -> int | None:
    direction = np.zeros(len(position))
    direction[group] = rng.uniform(0.5, 1.0, len(group)) * np.where(position[group], np.abs(position[group]), 1.0)
    claimed = gradient[group] @ direction[group]
    slope, error = _slope(lambda step: model.at(position + step * direction))
    if abs(claimed - slope) <= _TOLERANCE * abs(slope) + 10 * error + 1e-12:
        return None
    if len(group) == 1:
        return int(group[0])
    halves = (_wrong_among(half, model, position, gradient, rng) for half in np.array_split(group, 2))
    return next((index for index in halves if index is not None), None)


def _slope(along: Callable[[float], float]) -> tuple[float, float]:
    """The slope at 0 and its error, from the step at which two successive differences agree best."""
    best, former = (0.0, math.inf), math.nan
    for step in _STEPS:
        above, below = along(step), along(-step)
        slope, rounding = (above - below) / (2 * step), 1e-15 * max(abs(above), 1.0) / step
        if (error := abs(slope - former) + rounding) < best[1]:
            best = slope, error
        if best[1] < 0.1 * _TOLERANCE * abs(best[0]) or best[1] < rounding < math.inf:
            break
        former = slope
    return best
