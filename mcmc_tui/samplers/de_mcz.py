"""Differential evolution from an archive of past draws, DE-MCz (ter Braak and Vrugt 2008).

Each chain keeps its own archive, so that chains stay independent and R-hat keeps its meaning.
The archive is frozen after warmup, so the draws are exact.
"""

import math
from typing import NamedTuple

import numpy as np

from mcmc_tui.engine import inlined
from mcmc_tui.engine.arrays import zeros
from mcmc_tui.marginal import Floats
from mcmc_tui.samplers.acceptance import consider
from mcmc_tui.samplers.metric import Metric
from mcmc_tui.samplers.metropolis import begin_random_walk, proposal_scale
from mcmc_tui.samplers.sampler import Sampler
from mcmc_tui.samplers.tape import Event, note
from mcmc_tui.samplers.vectors import copy
from mcmc_tui.samplers.walker import Point, Walker, new_point

_FULL_JUMP_SHARE = 0.1  # a whole difference can carry the chain from one mode to another
_RELATIVE_NOISE, _ABSOLUTE_NOISE = 0.01, 1e-8  # without noise, only a lattice of points could be reached
_RECENCY = 4.0  # the archive holds iteration t with weight t ** (_RECENCY - 1), and so forgets the start


class Archive(NamedTuple):
    proposal: Point
    draws: Floats
    offered: Floats  # how many draws it has been offered


@inlined
def de_mcz_transition(walker: Walker, archive: Archive, rng: np.random.Generator, warmup: bool) -> None:
    point, proposal, size = walker.point, archive.proposal, len(archive.draws)
    first = int(rng.random() * size)
    second = (first + 1 + int(rng.random() * (size - 1))) % size
    tail, head = archive.draws[first], archive.draws[second]
    note(walker.tape, Event.ARCHIVE, tail, 0.0, 0.0, 0.0)
    note(walker.tape, Event.ARCHIVE, head, 1.0, 0.0, 0.0)
    scale = 1.0 if rng.random() < _FULL_JUMP_SHARE else walker.step.length
    for i in range(len(tail)):
        jump = scale * (head[i] - tail[i])
        noise = _RELATIVE_NOISE * abs(jump) + _ABSOLUTE_NOISE
        proposal.position[i] = point.position[i] + jump + noise * rng.standard_normal()
    walker.density.outcome.acceptance_rate = consider(point, proposal, walker.density, walker.tape, rng, scale, 1.0)
    if warmup:
        archive.offered[0] += 1
        if rng.random() * archive.offered[0] < _RECENCY * size:
            copy(archive.draws[int(rng.random() * size)], point.position)


class DeMcz(Sampler):
    name = "de-mcz"
    title = "DE-MCz"
    about = "Jumps by the difference of two past draws, which takes on the target's shape with no gradients."
    settings = (proposal_scale("The share of the difference that a jump takes."),)
    transition = staticmethod(de_mcz_transition)

    def new_workspace(self) -> Archive:
        size = min(max(10 * self.dimension, 100), 1000)
        return Archive(new_point(self.dimension), zeros(size, self.dimension), zeros(1))

    def begin(self, walker: Walker, rng: np.random.Generator, warmup: int) -> Metric:
        begin_random_walk(walker.step, self.values["proposal_scale"], self.dimension, spread=math.sqrt(2))
        draws = self.workspace.draws
        draws[:] = walker.point.position + rng.standard_normal(draws.shape)
        return walker.metric

    def memory(self) -> dict[str, Floats]:
        return {"archive": self.workspace.draws, "offered": self.workspace.offered}
