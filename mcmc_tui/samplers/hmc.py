"""Hamiltonian Monte Carlo with a fixed number of steps (Neal 2011)."""

from typing import NamedTuple

import numpy as np

from mcmc_tui.engine import inlined
from mcmc_tui.samplers.acceptance import decide
from mcmc_tui.samplers.hamiltonian import (
    METRIC,
    STEP_SIZE,
    GradientSampler,
    draw_momentum,
    is_sound,
    leapfrog,
    report_failure,
    target_accept,
)
from mcmc_tui.samplers.tape import Event, note
from mcmc_tui.samplers.walker import Point, Walker, copy_point, new_point
from mcmc_tui.settings import Setting

# A path of one fixed length can end where it began, every time. An adapted step varies by up to this share.
_JITTER = 0.3


class Path(NamedTuple):
    end: Point
    steps: int
    jitter: float


@inlined
def hmc_transition(walker: Walker, path: Path, rng: np.random.Generator, warmup: bool) -> None:
    end, outcome = path.end, walker.density.outcome
    initial_energy = draw_momentum(walker, rng, end)
    copy_point(end, walker.point)
    step = walker.step.length * (1 + path.jitter * (2 * rng.random() - 1))
    for _ in range(path.steps):
        leapfrog(end, walker.density, walker.metric, step)
        energy_error = end.level.energy - initial_energy
        note(walker.tape, Event.LEAPFROG, end.position, energy_error, step, 0.0)
        if not is_sound(energy_error):
            report_failure(end, walker.density, walker.tape, energy_error)
            outcome.acceptance_rate = 0.0
            return
    is_accepted, outcome.acceptance_rate = decide(initial_energy - end.level.energy, end.position, walker.tape, rng)
    if is_accepted:
        copy_point(walker.point, end)


class Hmc(GradientSampler):
    name = "hmc"
    title = "HMC"
    about = "Gives the point a random push and follows the gradient for a fixed number of steps."
    settings = (
        target_accept(0.8),
        STEP_SIZE,
        Setting(
            "steps",
            int,
            10,
            "Leapfrog steps in each trajectory.",
            low=1,
            high=100_000,
            extremes="Too few wander like a random walk; too many double back and waste gradients.",
        ),
        METRIC,
    )
    transition = staticmethod(hmc_transition)

    def new_workspace(self) -> Path:
        jitter = _JITTER if self.values["step_size"] is None else 0.0
        return Path(new_point(self.dimension), self.values["steps"], jitter)
