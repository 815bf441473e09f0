"""A chain's state as plain numeric arrays, to send to a worker or keep in a file.

Saved runs hold these names, so a change here needs a migration.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.engine.arrays import numbers
from mcmc_tui.marginal import Floats
from mcmc_tui.samplers.metric import new_metric
from mcmc_tui.samplers.sampler import Sampler
from mcmc_tui.samplers.walker import Walker

State = dict[str, NDArray[Any]]


def row_of(state: State) -> int:
    """How many rows the chain had made."""
    return int(state["row"][0])


def capture(walker: Walker, sampler: Sampler, rng: np.random.Generator) -> State:
    stream = rng.bit_generator.state["state"]
    words = [word for name in ("state", "inc") for word in divmod(stream[name], 2**64)]
    metric = walker.metric
    return {name: view.copy() for name, view in _changing(walker, sampler).items()} | {
        "random": np.array(words, np.uint64),
        "metric_scale": metric.scale,
        "metric_directions": metric.directions,
        "metric_stretches": metric.stretches,
    }


def restore(state: State, walker: Walker, sampler: Sampler, rng: np.random.Generator) -> Walker:
    """Raises KeyError or ValueError if `state` is not one of this model and sampler."""
    for name, view in _changing(walker, sampler).items():
        view[...] = state[name].reshape(view.shape)
    high, low, increment_high, increment_low = state["random"].tolist()
    stream = {"state": high * 2**64 + low, "inc": increment_high * 2**64 + increment_low}
    rng.bit_generator.state = {**rng.bit_generator.state, "state": stream}
    # Compiled code checks no bounds, so the shapes are checked here.
    dimension, stretches = len(walker.point.position), state["metric_stretches"].ravel()
    directions = state["metric_directions"].reshape(len(stretches), dimension)
    return walker._replace(metric=new_metric(state["metric_scale"].reshape(dimension), directions, stretches))


def _changing(walker: Walker, sampler: Sampler) -> dict[str, Floats]:
    return {
        "position": walker.point.position,
        "gradient": walker.point.gradient,
        "level": numbers(walker.point.level),
        "step": numbers(walker.step),
        "outcome": numbers(walker.density.outcome),
        **sampler.memory(),
    }
