"""The Metropolis decision, and the random-walk move that several samplers are built on."""

import math

import numpy as np

from mcmc_tui.engine import inlined, jitable
from mcmc_tui.marginal import Floats
from mcmc_tui.samplers.density import Density, proposal_density
from mcmc_tui.samplers.metric import Metric, drift
from mcmc_tui.samplers.tape import Event, Tape, note
from mcmc_tui.samplers.vectors import copy, fill_normal
from mcmc_tui.samplers.walker import Point

_LARGEST_LOG = 600.0  # sums of such ratios stay finite


@inlined
def ratio_from_log(log_ratio: float) -> float:
    return math.exp(min(log_ratio, _LARGEST_LOG))


@jitable
def decide(log_ratio: float, proposed: Floats, tape: Tape, rng: np.random.Generator) -> tuple[bool, float]:
    """Whether to accept, and the probability of doing so."""
    ratio, threshold = ratio_from_log(log_ratio), rng.random()
    is_accepted = threshold < ratio
    note(tape, Event.DECISION, proposed, ratio, threshold, 1.0 if is_accepted else 0.0)
    return is_accepted, min(ratio, 1.0)


@inlined
def propose_normal(proposal: Point, position: Floats, metric: Metric, scale: float, rng: np.random.Generator) -> None:
    fill_normal(proposal.momentum, rng)
    copy(proposal.position, position)
    drift(proposal.position, proposal.momentum, metric, scale)


@jitable
def consider(
    point: Point, proposal: Point, density: Density, tape: Tape, rng: np.random.Generator, scale: float, heat: float
) -> float:
    """Move `point` to a symmetric `proposal`, or not, at temperature `heat`. Returns the probability of moving."""
    log_density = proposal_density(density, proposal.position, proposal.gradient)
    note(tape, Event.PROPOSAL, proposal.position, log_density, scale, 0.0)
    is_accepted, probability = decide((log_density - point.level.log_density) / heat, proposal.position, tape, rng)
    if is_accepted:
        copy(point.position, proposal.position)
        point.level.log_density = log_density
    return probability
