"""How a kernel calls a model. Compiled kernels call through a C pointer, so one build serves every model."""

import ctypes
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from mcmc_tui.marginal import Floats

ModelFunction = Callable[[Floats, Floats, Floats], float]

# status = f(position, its size, out, its size, data, its size, &result). An exception cannot cross
# a C call, so it becomes the status.
_Callback = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_ssize_t] * 7)
SUCCEEDED, RAISED = 1, 0  # a callback that dies on its way in returns 0


def call(function: Any, position: Floats, out: Floats, data: Floats) -> tuple[int, float]:
    """(status, result). The compiler replaces this with a call to the address in `function`."""
    try:
        return SUCCEEDED, np.float64(function(position, out, data))
    except Exception, SystemExit:
        return RAISED, np.nan


def callback(function: ModelFunction) -> Any:
    """A C entry to a Python function. It is valid as long as the returned object lives."""

    def enter(position: int, size: int, out: int, out_size: int, data: int, data_size: int, result: int) -> int:
        try:
            value = function(_view(position, size), _view(out, out_size), _view(data, data_size))
            _view(result, 1)[0] = value
        except BaseException:
            return RAISED
        return SUCCEEDED

    return _Callback(enter)


@lru_cache(maxsize=256)
def _view(address: int, size: int) -> Floats:
    """Kernels pass the same few arrays again and again, and making a view costs more than a small model."""
    return np.frombuffer(memoryview((ctypes.c_double * size).from_address(address)))
