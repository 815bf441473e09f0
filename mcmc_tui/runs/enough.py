"""When a run has enough effective draws."""

import math

import numpy as np

from mcmc_tui.diagnostics import summarise
from mcmc_tui.trace import Trace

_FIRST_LOOK = 100
_GROWTH = 1.25


def next_look(draws: int) -> int:
    """The first of a fixed ladder of lengths that is at least `draws`, so a seed always stops at one place."""
    length = _FIRST_LOOK
    while length < draws:
        length = math.ceil(length * _GROWTH)
    return length


def has_enough(trace: Trace, wanted: float) -> bool:
    """Whether the bulk and tail ESS of every parameter that varies have reached `wanted`."""
    summary = summarise(trace)
    lowest = np.fmin(summary.ess_bulk, summary.ess_tail)
    return bool(np.isfinite(lowest).any() and not np.any(lowest < wanted))
