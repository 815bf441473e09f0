"""Gibbs sampling: each coordinate in turn, from its exact conditional or else by a slice update (Neal 2003)."""

import math
from typing import Any, NamedTuple

import numpy as np

from mcmc_tui.engine import inlined
from mcmc_tui.engine.arrays import zeros
from mcmc_tui.engine.pointer import call
from mcmc_tui.marginal import Floats
from mcmc_tui.samplers import step_size, windows
from mcmc_tui.samplers.density import proposal_density
from mcmc_tui.samplers.metric import Metric
from mcmc_tui.samplers.sampler import Sampler
from mcmc_tui.samplers.tape import Event, note
from mcmc_tui.samplers.walker import Walker
from mcmc_tui.samplers.windows import Span
from mcmc_tui.settings import Setting
from mcmc_tui.targets.conditionals import AUXILIARY, COORDINATE, LAW_SIZE, LOG_GAMMA, NORMAL, UNKNOWN

_MOST_EXPANSIONS = 50
_MOST_SHRINKS = 200  # by then the bracket is narrower than float64 can tell


class Sweep(NamedTuple):
    conditional: Any  # like Density.function, or 0 if the model has none
    law: Floats


@inlined
def _density_at(walker: Walker, coordinate: int, value: float) -> float:
    walker.point.position[coordinate] = value
    return proposal_density(walker.density, walker.point.position, walker.point.gradient)


@inlined
def _slice_update(walker: Walker, coordinate: int, rng: np.random.Generator) -> None:
    point = walker.point
    start, width = point.position[coordinate], walker.step.length * walker.metric.scale[coordinate]
    floor = point.level.log_density + math.log(1 - rng.random())
    low = start - width * rng.random()
    high = low + width
    downward = int(_MOST_EXPANSIONS * rng.random())
    for _ in range(downward):
        if _density_at(walker, coordinate, low) < floor:
            break
        low -= width
    for _ in range(_MOST_EXPANSIONS - 1 - downward):
        if _density_at(walker, coordinate, high) < floor:
            break
        high += width
    widest = low, high
    for _ in range(_MOST_SHRINKS):
        value = low + (high - low) * rng.random()
        log_density = _density_at(walker, coordinate, value)
        if log_density >= floor:
            point.level.log_density = log_density
            break
        point.position[coordinate] = start
        low, high = (value, high) if value < start else (low, value)
    note(walker.tape, Event.SLICE, point.position, float(coordinate), widest[0], widest[1])


@inlined
def _exact_update(walker: Walker, sweep: Sweep, coordinate: int, rng: np.random.Generator) -> bool:
    """Draw the coordinate from its conditional, if the model knows it."""
    if sweep.conditional == 0:
        return False
    position, law = walker.point.position, sweep.law
    law[COORDINATE], law[AUXILIARY] = coordinate, -math.log(1 - rng.random())
    family = call(sweep.conditional, position, law, walker.density.data)[1]
    if family == NORMAL:
        position[coordinate] = law[0] + law[1] * rng.standard_normal()
    elif family == LOG_GAMMA:
        position[coordinate] = law[2] * math.log(rng.standard_gamma(law[0]) / law[1])
    return family != UNKNOWN


@inlined
def gibbs_transition(walker: Walker, sweep: Sweep, rng: np.random.Generator, warmup: bool) -> None:
    point, is_stale = walker.point, False
    for coordinate in range(len(point.position)):
        if _exact_update(walker, sweep, coordinate, rng):
            walker.density.outcome.evaluations += 1
            note(walker.tape, Event.CONDITIONAL, point.position, float(coordinate), 0.0, 0.0)
            is_stale = True
            continue
        if is_stale:
            point.level.log_density = proposal_density(walker.density, point.position, point.gradient)
            is_stale = False
        _slice_update(walker, coordinate, rng)
    if is_stale:
        point.level.log_density = proposal_density(walker.density, point.position, point.gradient)
    walker.density.outcome.acceptance_rate = 1.0


class Gibbs(Sampler):
    name = "gibbs"
    title = "Gibbs"
    about = "Redraws one coordinate at a time: from its exact conditional if known, else by slice sampling."
    settings = (
        Setting(
            "slice_width",
            float,
            None,
            "First width of a slice's bracket. auto learns one for each coordinate in warmup.",
            low=0,
            exclusive=True,
            extremes="Too narrow spends evaluations stepping out; too wide spends them shrinking.",
        ),
    )
    uses_conditionals = True
    statistics = ("lp", "acceptance_rate", "n_evaluations")
    transition = staticmethod(gibbs_transition)

    def new_workspace(self) -> Sweep:
        return Sweep(self.conditional, zeros(LAW_SIZE))

    def begin(self, walker: Walker, rng: np.random.Generator, warmup: int) -> Metric:
        step_size.begin(walker.step, self.values["slice_width"] or 3.0, guess=0, target=0, damping=0)
        return walker.metric

    def windows(self, warmup: int) -> list[Span]:
        return [] if self.values["slice_width"] else windows.growing(warmup, shortest=10)
