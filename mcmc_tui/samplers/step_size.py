"""Dual averaging of a step size toward a target acceptance rate (Hoffman and Gelman 2014, section 3.2)."""

import math

from mcmc_tui.engine import jitable
from mcmc_tui.engine.arrays import Record, layout

STEP = layout("length", "is_tuned", "target", "damping", "centre", "count", "shortfall", "log_mean", "averaged")

_DELAY = 10.0
_FORGETTING = 0.75
_LOG_LIMIT = 80.0


def begin(step: Record, given: float | None, guess: float, target: float, damping: float) -> None:
    """A length that the user has `given` is used as given."""
    step.length = guess if given is None else given
    step.is_tuned = given is None
    step.target = target
    step.damping = damping
    restart(step)


def restart(step: Record, optimism: float = 1.0) -> None:
    """Forget what was learnt, and search around `optimism` times the present length."""
    step.centre = math.log(optimism * step.length)
    step.count = step.shortfall = step.averaged = 0.0


def settle(step: Record) -> None:
    """Take the average of the recent lengths as the length."""
    if step.averaged:
        step.length = math.exp(step.log_mean)


@jitable
def adapt(step: Record, acceptance: float) -> None:
    if not step.is_tuned:
        return
    step.count += 1
    step.shortfall += (step.target - acceptance - step.shortfall) / (step.count + _DELAY)
    log_length = step.centre - math.sqrt(step.count) / step.damping * step.shortfall
    log_length = min(max(log_length, -_LOG_LIMIT), _LOG_LIMIT)
    step.averaged += 1
    step.log_mean += (log_length - step.log_mean) * step.averaged**-_FORGETTING
    step.length = math.exp(log_length)
