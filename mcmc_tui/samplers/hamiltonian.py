"""Hamiltonian dynamics, and the warmup that all gradient samplers share."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from mcmc_tui.engine import inlined, jitable
from mcmc_tui.errors import InputError
from mcmc_tui.samplers import estimators, step_size, windows
from mcmc_tui.samplers.density import Density, count_rejection, density_and_gradient
from mcmc_tui.samplers.estimators import Window
from mcmc_tui.samplers.metric import Metric, drift, kick, kick_and_drift
from mcmc_tui.samplers.sampler import Sampler
from mcmc_tui.samplers.tape import Event, Tape, is_recording, note
from mcmc_tui.samplers.vectors import copy, dot, fill_normal
from mcmc_tui.samplers.walker import Point, Walker
from mcmc_tui.samplers.windows import Span
from mcmc_tui.settings import Setting

DIVERGENT_ENERGY_ERROR = 1000.0
MOST_DENSE_DIMENSIONS = 2000

_ESTIMATORS = {
    "auto": estimators.fisher_chosen,
    "diagonal": estimators.fisher_diagonal,
    "low-rank": estimators.fisher_low_rank,
    "dense": estimators.fisher_dense,
    "stan": estimators.stan_diagonal,
}

METRIC = Setting(
    "metric",
    str,
    "auto",
    "The shape learnt in warmup. auto is diagonal, with low-rank corrections if they help.",
    choices=(*_ESTIMATORS, "unit"),
    extremes="Too plain a metric makes trajectories long; too rich a one makes each step dear.",
)
STEP_SIZE = Setting(
    "step_size",
    float,
    None,
    "Length of a leapfrog step. auto adapts it in warmup.",
    low=0,
    exclusive=True,
    extremes="Too small wastes gradients on tiny moves; too large is rejected or diverges.",
)


def target_accept(default: float) -> Setting:
    return Setting(
        "target_accept",
        float,
        default,
        "The acceptance rate that the step size is adapted to.",
        low=0,
        high=1,
        exclusive=True,
        extremes="Too low takes long steps that diverge; too high takes short steps and runs slowly.",
    )


@inlined
def leapfrog(point: Point, density: Density, metric: Metric, step: float) -> None:
    kick_and_drift(point.position, point.momentum, point.gradient, density.step_origin, metric, step)
    log_density = density_and_gradient(density, point.position, point.gradient, metric.scale)
    point.level.log_density = log_density
    if math.isfinite(log_density):
        point.level.energy = kick(point.momentum, point.gradient, metric, 0.5 * step) - log_density
    else:
        point.level.energy = -log_density


@inlined
def draw_momentum(walker: Walker, rng: np.random.Generator, scratch: Point) -> float:
    """Give the walker a fresh momentum, and return its energy."""
    point = walker.point
    fill_normal(point.momentum, rng)
    point.level.energy = 0.5 * dot(point.momentum, point.momentum) - point.level.log_density
    if is_recording(walker.tape):
        _note_momentum(walker.tape, point, walker.metric, walker.step.length, scratch)
    energy: float = point.level.energy
    return energy


@jitable
def _note_momentum(tape: Tape, point: Point, metric: Metric, step: float, scratch: Point) -> None:
    copy(scratch.position, point.position)
    drift(scratch.position, point.momentum, metric, step)
    note(tape, Event.MOMENTUM, scratch.position, point.level.energy, 0.0, 0.0)


@inlined
def is_sound(energy_error: float) -> bool:
    return -math.inf < energy_error <= DIVERGENT_ENERGY_ERROR


@jitable
def report_failure(point: Point, density: Density, tape: Tape, energy_error: float) -> None:
    """Tell a divergence from a trajectory that met a bound or a NaN at an ordinary speed."""
    if density.outcome.raised:
        return
    kinetic = 0.5 * dot(point.momentum, point.momentum)
    if math.isfinite(energy_error) or kinetic > DIVERGENT_ENERGY_ERROR + len(point.momentum):
        density.outcome.diverging = 1.0
        copy(density.failed_at, density.step_origin)  # the step's end has flown off, and says little
        note(tape, Event.DIVERGENCE, point.position, energy_error, 0.0, 0.0)
    else:
        count_rejection(density.outcome, point.level.log_density)
        note(tape, Event.LEFT_SUPPORT, point.position, 0.0, 0.0, 0.0)


class GradientSampler(Sampler):
    needs_gradient = True
    statistics: ClassVar[tuple[str, ...]] = ("lp", "acceptance_rate", "step_size", "n_steps", "diverging", "energy")

    @classmethod
    def check(cls, values: Mapping[str, Any], dimension: int) -> None:
        if values["metric"] == "dense" and dimension > MOST_DENSE_DIMENSIONS:
            raise InputError(
                f"metric=dense takes at most {MOST_DENSE_DIMENSIONS:,} dimensions, and this model has "
                f"{dimension:,}. Use metric=low-rank.",
                "metric",
            )

    def begin(self, walker: Walker, rng: np.random.Generator, warmup: int) -> Metric:
        kind, given = self.values["metric"], self.values["step_size"]
        step_size.begin(walker.step, given, 0.5 * self.dimension**-0.25, self.values["target_accept"], damping=0.05)
        if kind in ("unit", "stan") or given is not None or not self.windows(warmup):
            return walker.metric
        return estimators.from_gradient(walker.point.gradient)

    def windows(self, warmup: int) -> list[Span]:
        kind = self.values["metric"]
        if kind == "unit":
            return []
        return windows.stan(warmup) if kind == "stan" else windows.growing(warmup, shortest=3)

    def retune(self, walker: Walker, window: Window) -> Metric:
        former = walker.metric
        metric = _ESTIMATORS[self.values["metric"]](window, former)
        if self.values["metric"] == "stan":
            step_size.restart(walker.step, optimism=10)
        elif _differs_widely(metric, former):
            step_size.restart(walker.step)
        return metric

    def tuning(self, walker: Walker) -> dict[str, Any]:
        return {"metric_rank": len(walker.metric.stretches)}


def _differs_widely(metric: Metric, former: Metric) -> bool:
    """Whether the step size learnt under one metric is no guide to the other."""
    ratios = metric.scale / former.scale
    narrowing = metric.stretches.min(initial=0.0) + 1, former.stretches.min(initial=0.0) + 1
    return bool(ratios.max() > 2 or ratios.min() < 0.5 or max(narrowing) > 2 * min(narrowing))
