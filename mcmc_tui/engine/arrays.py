"""Storage for a kernel's state."""

import math
import operator
from functools import cache
from typing import Any

import numpy as np

from mcmc_tui.marginal import Floats

# A NumPy record: named scalars that a kernel can change in place.
Record = Any

TEMPORARY_SIZE = 128
_MARGIN = 72
_CACHE_LINE = 64


def zeros(*shape: int) -> Floats:
    """An aligned array with a margin on both sides.

    Compiled loops fall back to scalar code, which rounds sums differently, when two arrays lie
    close together. The margin keeps the draws independent of where the allocator put things.
    """
    size = math.prod(shape)
    buffer = np.zeros(size + 2 * _MARGIN)
    start = _MARGIN - buffer.__array_interface__["data"][0] % _CACHE_LINE // 8
    return buffer[start : start + size].reshape(shape)


def copied(values: Floats) -> Floats:
    array = zeros(*values.shape)
    array[...] = values
    return array


def temporary() -> Floats:
    """Room for a few numbers within one call. Compiled code keeps it on the stack."""
    return np.empty(TEMPORARY_SIZE)


@cache
def layout(*fields: str) -> np.dtype[Any]:
    """A record type of float64 fields."""
    # np.record would do, but its attributes take ten times as long to reach.
    kind = type("Fields", (np.void,), {name: _field(name) for name in fields})
    return np.dtype((kind, [(name, np.float64) for name in fields]))


def _field(name: str) -> property:
    return property(operator.itemgetter(name), lambda fields, value: operator.setitem(fields, name, value))


def record(kind: np.dtype[Any]) -> Record:
    return np.zeros(1, kind)[0]


def numbers(fields: Record) -> Floats:
    """A writable view of the fields of a record made by `record`."""
    view: Floats = fields.base.view(np.float64)
    return view
