"""The state that every sampler has, and the loop that runs any transition."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.engine import disjoint, inlined
from mcmc_tui.engine.arrays import Record, layout, record, zeros
from mcmc_tui.engine.cache import kernel_name
from mcmc_tui.marginal import Floats
from mcmc_tui.samplers.density import Density, density_and_gradient
from mcmc_tui.samplers.metric import Metric
from mcmc_tui.samplers.step_size import adapt
from mcmc_tui.samplers.tape import Event, Tape, note
from mcmc_tui.samplers.vectors import copy

_LEVEL = layout("log_density", "energy")


class Point(NamedTuple):
    position: Floats
    gradient: Floats
    momentum: Floats
    level: Record


class Walker(NamedTuple):
    point: Point
    density: Density
    metric: Metric
    step: Record
    tape: Tape


class Rows(NamedTuple):
    """What a kernel writes. `gradients` may be left without rows; `failures` is set on divergent rows only."""

    positions: Floats
    gradients: Floats
    failures: Floats
    outcomes: NDArray[Any]


# (walker, the sampler's workspace, random numbers, whether this is warmup)
Transition = Callable[[Walker, Any, np.random.Generator, bool], None]


def new_point(dimension: int) -> Point:
    return Point(zeros(dimension), zeros(dimension), zeros(dimension), record(_LEVEL))


@inlined
@disjoint
def copy_point(target: Point, source: Point) -> None:
    for i in range(len(target.position)):
        target.position[i] = source.position[i]
        target.gradient[i] = source.gradient[i]
        target.momentum[i] = source.momentum[i]
    target.level.log_density = source.level.log_density
    target.level.energy = source.level.energy


def kernel_for(transition: Transition) -> Callable[..., int]:
    """A function that fills `rows`, and returns how many it filled before the model raised, if it did."""

    def advance(walker: Walker, workspace: Any, rng: np.random.Generator, rows: Rows, thin: int, warmup: bool) -> int:
        point, outcome = walker.point, walker.density.outcome
        if math.isnan(point.level.log_density):
            point.level.log_density = density_and_gradient(
                walker.density, point.position, point.gradient, walker.metric.scale
            )
        for row in range(len(rows.positions)):
            for _ in range(thin):
                outcome.diverging = 0.0
                outcome.step_size = walker.step.length
                note(walker.tape, Event.START, point.position, point.level.log_density, walker.step.length, 0.0)
                transition(walker, workspace, rng, warmup)
                if outcome.raised:
                    return row
                note(walker.tape, Event.END, point.position, point.level.log_density, 0.0, 0.0)
                if warmup:
                    adapt(walker.step, outcome.acceptance_rate)
            outcome.lp = point.level.log_density
            outcome.energy = point.level.energy
            rows.outcomes[row] = outcome
            outcome.evaluations = outcome.left_support = outcome.non_finite = 0.0
            copy(rows.positions[row], point.position)
            if len(rows.gradients):
                copy(rows.gradients[row], point.gradient)
            if outcome.diverging:
                copy(rows.failures[row], walker.density.failed_at)
        return len(rows.positions)

    advance.__qualname__ = kernel_name(transition)
    return advance
