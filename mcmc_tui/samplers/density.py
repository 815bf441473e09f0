"""The log density as a kernel sees it, and its gradient by differences when the model gives none."""

import math
from typing import Any, NamedTuple

from mcmc_tui.engine import inlined, jitable
from mcmc_tui.engine.arrays import Record, layout
from mcmc_tui.engine.pointer import SUCCEEDED, call
from mcmc_tui.marginal import Floats
from mcmc_tui.samplers.vectors import copy

# What a transition reports (see trace.STATISTICS), and whether the model raised an exception.
OUTCOME = layout(
    "lp",
    "acceptance_rate",
    "step_size",
    "evaluations",
    "tree_depth",
    "diverging",
    "energy",
    "left_support",
    "non_finite",
    "raised",
)

_RELATIVE_STEP = 1e-5  # of the coordinate's scale: near the cube root of float64's precision
_SMALLEST_STEP = 1e-12  # of the coordinate's value, below which the step itself is rounded away
_MOST_BEND = 1e-2  # a second difference above this means a step of over a tenth of a standard deviation


class Density(NamedTuple):
    function: Any  # an address when compiled, otherwise the model's function
    data: Floats
    by_differences: bool
    outcome: Record
    failed_at: Floats  # where the model raised, or else where the last divergent step began
    step_origin: Floats  # where the last leapfrog step began


@inlined
def evaluate(density: Density, position: Floats, out: Floats) -> float:
    """The model's value. Once it has raised, it is not called again and the value is NaN."""
    if density.outcome.raised:
        return math.nan
    status, value = call(density.function, position, out, density.data)
    if status == SUCCEEDED:
        return value
    _report_exception(density, position)
    return math.nan


@jitable
def _report_exception(density: Density, position: Floats) -> None:
    density.outcome.raised = 1.0
    copy(density.failed_at, position)


@inlined
def count_rejection(outcome: Record, log_density: float) -> None:
    """Tell a bound (-inf) from a fault in the model (NaN or +inf)."""
    if log_density == -math.inf:
        outcome.left_support += 1
    else:
        outcome.non_finite += 1


@jitable
def proposal_density(density: Density, position: Floats, scratch: Floats) -> float:
    """The log density for a sampler with no gradients: -inf wherever it is not finite."""
    density.outcome.evaluations += 1
    value = evaluate(density, position, scratch)
    if math.isfinite(value):
        return value
    count_rejection(density.outcome, value)
    return -math.inf


@inlined
def density_and_gradient(density: Density, position: Floats, gradient: Floats, scale: Floats) -> float:
    density.outcome.evaluations += 1
    value = evaluate(density, position, gradient)
    if density.by_differences and math.isfinite(value):
        _differentiate(density, position, gradient, scale, value)
    return value


@jitable
def _differentiate(density: Density, position: Floats, gradient: Floats, scale: Floats, value: float) -> None:
    """Central differences. Leapfrog stays exact under any force that depends on position alone."""
    for i in range(len(position)):
        centre = position[i]
        step = _RELATIVE_STEP * scale[i]
        slope = 0.0
        for _ in range(4):
            step = max(step, _SMALLEST_STEP * abs(centre))
            high, low = centre + step, centre - step
            position[i] = high
            above = evaluate(density, position, gradient)
            position[i] = low
            below = evaluate(density, position, gradient)
            if math.isfinite(above) and math.isfinite(below):
                slope = (above - below) / (high - low)
                if abs(above + below - 2 * value) < _MOST_BEND + 1e-13 * abs(value):
                    break
            elif math.isfinite(above):
                slope = (above - value) / (high - centre)
            elif math.isfinite(below):
                slope = (value - below) / (centre - low)
            step *= 1e-3
        position[i] = centre
        gradient[i] = slope
