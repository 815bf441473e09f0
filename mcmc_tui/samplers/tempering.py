"""Parallel tempering, with alternating swaps and a ladder tuned to equal swap rates (Syed et al. 2022).

Each chain has a whole ladder of random-walk replicas, and reports the coldest.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.engine import inlined
from mcmc_tui.engine.arrays import zeros
from mcmc_tui.marginal import Floats
from mcmc_tui.samplers import step_size, windows
from mcmc_tui.samplers.acceptance import consider, propose_normal, ratio_from_log
from mcmc_tui.samplers.estimators import Window
from mcmc_tui.samplers.metric import Metric, new_metric
from mcmc_tui.samplers.metropolis import begin_random_walk, proposal_scale
from mcmc_tui.samplers.sampler import Sampler
from mcmc_tui.samplers.step_size import STEP, adapt
from mcmc_tui.samplers.tape import Event, note
from mcmc_tui.samplers.vectors import copy
from mcmc_tui.samplers.walker import Point, Walker, new_point
from mcmc_tui.samplers.windows import Span
from mcmc_tui.settings import Setting


class Ladder(NamedTuple):
    """Arrays by level, coldest first. Swap k is between levels k and k + 1."""

    proposal: Point
    positions: Floats
    log_densities: Floats
    temperatures: Floats
    steps: NDArray[Any]
    swap_totals: Floats  # of acceptance probabilities
    swap_attempts: Floats
    parity: Floats
    sweeps: int


@inlined
def _move_replica(walker: Walker, ladder: Ladder, level: int, rng: np.random.Generator, warmup: bool) -> float:
    """One random-walk move, made in the walker's own point. Returns the probability of moving."""
    point, heat = walker.point, ladder.temperatures[level]
    step = walker.step if level == 0 else ladder.steps[level]
    copy(point.position, ladder.positions[level])
    point.level.log_density = ladder.log_densities[level]
    note(walker.tape, Event.REPLICA, point.position, float(level), heat, 0.0)
    propose_normal(ladder.proposal, point.position, walker.metric, step.length, rng)
    probability = consider(point, ladder.proposal, walker.density, walker.tape, rng, step.length, heat)
    copy(ladder.positions[level], point.position)
    ladder.log_densities[level] = point.level.log_density
    if warmup and level > 0:
        adapt(step, probability)
    return probability


@inlined
def _try_swap(walker: Walker, ladder: Ladder, cold: int, rng: np.random.Generator) -> None:
    hot, heights, positions = cold + 1, ladder.log_densities, ladder.positions
    ratio = ratio_from_log(
        (1 / ladder.temperatures[cold] - 1 / ladder.temperatures[hot]) * (heights[hot] - heights[cold])
    )
    threshold = rng.random()
    if threshold < ratio:
        heights[cold], heights[hot] = heights[hot], heights[cold]
        for i in range(positions.shape[1]):
            positions[cold, i], positions[hot, i] = positions[hot, i], positions[cold, i]
    ladder.swap_totals[cold] += min(ratio, 1.0)
    ladder.swap_attempts[cold] += 1
    note(walker.tape, Event.SWAP, positions[cold], float(cold), ratio, threshold)


@inlined
def tempering_transition(walker: Walker, ladder: Ladder, rng: np.random.Generator, warmup: bool) -> None:
    levels, acceptance = len(ladder.temperatures), 0.0
    for _ in range(ladder.sweeps):
        for level in range(levels):
            probability = _move_replica(walker, ladder, level, rng, warmup)
            if level == 0:
                acceptance += probability
        # Even and odd pairs in turn, so that a replica keeps its direction along the ladder.
        for cold in range(int(ladder.parity[0]), levels - 1, 2):
            _try_swap(walker, ladder, cold, rng)
        ladder.parity[0] = 1 - ladder.parity[0]
    copy(walker.point.position, ladder.positions[0])
    walker.point.level.log_density = ladder.log_densities[0]
    walker.density.outcome.acceptance_rate = acceptance / ladder.sweeps


class Tempering(Sampler):
    name = "tempering"
    title = "Parallel tempering"
    about = "Runs flattened copies of the target, which cross between modes, and swaps their states down."
    settings = (
        Setting(
            "temperatures",
            int,
            6,
            "Replicas in each chain's ladder.",
            low=2,
            high=100,
            extremes="Too few are too far apart to swap; too many make each draw dear.",
        ),
        Setting(
            "max_temperature",
            float,
            50.0,
            "The hottest replica samples the density to the power 1 / this.",
            low=1,
            exclusive=True,
            extremes="Too low cannot cross between modes; too high spreads the ladder until swaps fail.",
        ),
        Setting(
            "sweeps",
            int,
            8,
            "Rounds of moves and swaps for each draw.",
            low=1,
            high=1000,
            extremes="Too few leave successive draws in one mode; too many make each draw dear.",
        ),
        proposal_scale("Standard deviation of the coldest replica's step."),
    )
    transition = staticmethod(tempering_transition)

    def new_workspace(self) -> Ladder:
        levels = self.values["temperatures"]
        return Ladder(
            proposal=new_point(self.dimension),
            positions=zeros(levels, self.dimension),
            log_densities=zeros(levels),
            temperatures=zeros(levels),
            steps=np.zeros(levels, STEP),
            swap_totals=zeros(levels - 1),
            swap_attempts=zeros(levels - 1),
            parity=zeros(1),
            sweeps=self.values["sweeps"],
        )

    def begin(self, walker: Walker, rng: np.random.Generator, warmup: int) -> Metric:
        ladder, given = self.workspace, self.values["proposal_scale"]
        ladder.positions[:] = walker.point.position
        ladder.log_densities[:] = walker.point.level.log_density
        ladder.temperatures[:] = np.geomspace(1, self.values["max_temperature"], len(ladder.steps))
        for step, heat in zip([walker.step, *ladder.steps[1:]], ladder.temperatures, strict=True):
            begin_random_walk(step, given and given * heat**0.5, self.dimension, spread=heat**-0.5)
        return walker.metric

    def windows(self, warmup: int) -> list[Span]:
        return windows.growing(warmup, shortest=25)

    def retune(self, walker: Walker, window: Window) -> Metric:
        """Move the rungs so that each swap takes an equal share of the rejections."""
        ladder = self.workspace
        barrier = np.append(0.0, np.cumsum(1.01 - self._swap_rates()))
        rungs = np.interp(np.linspace(0, barrier[-1], len(barrier)), barrier, np.log(ladder.temperatures))
        ladder.temperatures[:] = np.exp(rungs)
        ladder.swap_totals[:] = ladder.swap_attempts[:] = 0
        if not walker.step.is_tuned:
            return walker.metric
        # Only the proportions: the cold draws' spread spans all modes, and the steps have their own lengths.
        scale = super().retune(walker, window).scale
        return new_metric(scale / np.exp(np.log(scale).mean()))

    def end_warmup(self, walker: Walker) -> None:
        for step in [walker.step, *self.workspace.steps[1:]]:
            step_size.settle(step)

    def memory(self) -> dict[str, Floats]:
        kept = ("positions", "log_densities", "temperatures", "steps", "swap_totals", "swap_attempts", "parity")
        return {name: getattr(self.workspace, name).view(np.float64) for name in kept}

    def tuning(self, walker: Walker) -> dict[str, Any]:
        return {"temperatures": self.workspace.temperatures.tolist(), "swap_rates": self._swap_rates().tolist()}

    def _swap_rates(self) -> Floats:
        rates: Floats = self.workspace.swap_totals / np.maximum(self.workspace.swap_attempts, 1)
        return rates
