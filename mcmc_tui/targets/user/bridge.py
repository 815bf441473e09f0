"""From a kernel to a user's function: constrain the position, call the function, add the Jacobian.

This is compiled once for all models. `data` holds the addresses of the functions, the number of
values, room for the values and their slopes, and then the pieces of the transform.

Machine code is only the quick way. Where it raises or gives NaN, Python has the last word, so
that errors and edge cases are the same whether or not a function was compiled.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mcmc_tui.engine import inlined, jitable
from mcmc_tui.engine.pointer import SUCCEEDED, call
from mcmc_tui.marginal import Floats
from mcmc_tui.targets.user.transforms import constrain, pull_back

_HEAD = 5  # two addresses for each density, and the number of values


class Route(NamedTuple):
    """Two ways to one function of (values, slopes to fill, data)."""

    python: Callable[[Floats, Floats, Floats], float]
    machine_code: Any = None  # a C entry


def new_data(addresses: list[int], size: int, pieces: Floats) -> Floats:
    """An address has under 53 bits, so a float holds it exactly."""
    return np.concatenate([addresses, [size], np.zeros(2 * size), pieces])


@jitable
def without_gradient(position: Floats, gradient: Floats, data: Floats) -> float:
    return cross(int(data[0]), int(data[1]), position, gradient[:0], data)


@jitable
def with_gradient(position: Floats, gradient: Floats, data: Floats) -> float:
    return cross(int(data[2]), int(data[3]), position, gradient, data)


@inlined
def cross(python: Any, machine_code: Any, position: Floats, gradient: Floats, data: Floats) -> float:
    """The log density, and its gradient unless `gradient` is empty."""
    size = int(data[_HEAD - 1])
    values, slopes, pieces = data[_HEAD : _HEAD + size], data[_HEAD + size : _HEAD + 2 * size], data[_HEAD + 2 * size :]
    log_jacobian = constrain(position, values, pieces)
    if not log_jacobian > -math.inf:
        return -math.inf
    status, value = SUCCEEDED, math.nan
    if machine_code:
        status, value = call(machine_code, values, slopes, pieces)
    if status != SUCCEEDED or not value < math.inf:
        if machine_code:  # it may have changed its arguments
            constrain(position, values, pieces)
        status, value = call(python, values, slopes, pieces)
    if status != SUCCEEDED:
        raise RuntimeError
    if len(gradient) and value > -math.inf:
        pull_back(position, slopes, gradient, pieces)
    return value + log_jacobian
