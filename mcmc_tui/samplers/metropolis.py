"""Random-walk Metropolis (Metropolis et al. 1953)."""

import math
from typing import ClassVar, NamedTuple

import numpy as np

from mcmc_tui.engine import inlined
from mcmc_tui.engine.arrays import Record
from mcmc_tui.samplers import step_size
from mcmc_tui.samplers.acceptance import consider, propose_normal
from mcmc_tui.samplers.metric import Metric
from mcmc_tui.samplers.sampler import Sampler
from mcmc_tui.samplers.walker import Point, Walker, new_point
from mcmc_tui.settings import Setting
from mcmc_tui.targets.model import Target


def proposal_scale(meaning: str) -> Setting:
    return Setting(
        "proposal_scale",
        float,
        None,
        f"{meaning} auto adapts it in warmup.",
        low=0,
        exclusive=True,
        extremes="Too small is nearly always accepted but crawls; too large is nearly always rejected.",
    )


def begin_random_walk(step: Record, given: float | None, dimension: int, spread: float = 1.0) -> None:
    """Start from the best scale for a normal, and aim at its acceptance rate: 0.44 in one dimension, 0.234 in many."""
    guess = 2.38 / (spread * math.sqrt(dimension))
    step_size.begin(step, given, guess, target=0.234 + 0.206 / dimension, damping=0.2)


class Walk(NamedTuple):
    proposal: Point
    is_discrete: bool


@inlined
def metropolis_transition(walker: Walker, walk: Walk, rng: np.random.Generator, warmup: bool) -> None:
    point, proposal, scale = walker.point, walk.proposal, walker.step.length
    if walk.is_discrete:
        reach = math.floor(rng.random() * scale) + 1
        proposal.position[0] = point.position[0] + (reach if rng.random() < 0.5 else -reach)
    else:
        propose_normal(proposal, point.position, walker.metric, scale, rng)
    walker.density.outcome.acceptance_rate = consider(point, proposal, walker.density, walker.tape, rng, scale, 1.0)


class Metropolis(Sampler):
    name = "metropolis"
    title = "Metropolis"
    about = "Proposes a random step; goes uphill always, and downhill in proportion."
    settings: ClassVar[tuple[Setting, ...]] = (
        proposal_scale("Standard deviation of a step or, among whole numbers, its longest reach."),
    )
    transition = staticmethod(metropolis_transition)

    @classmethod
    def refusal(cls, target: Target) -> str | None:
        return None

    def new_workspace(self) -> Walk:
        return Walk(new_point(self.dimension), self.discrete)

    def begin(self, walker: Walker, rng: np.random.Generator, warmup: int) -> Metric:
        given = self.values["proposal_scale"]
        if self.discrete:
            given = max(1.0, given or 1.0)
        begin_random_walk(walker.step, given, self.dimension)
        return walker.metric
