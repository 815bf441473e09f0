"""Forms that Numba can compile of SciPy functions that models often use, and a quicker product of vectors."""

import math
import operator
import sys
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import overload


@numba.vectorize
def _gammaln(x: float) -> float:
    return math.lgamma(x)


@numba.vectorize
def _expit(x: float) -> float:
    return 1.0 / (1.0 + np.exp(-1.0 * x))


@numba.njit
def _logsumexp(a: Any) -> Any:
    terms = np.asarray(a)
    largest = terms.max()
    return largest + np.log(np.exp(terms - largest).sum()) if np.isfinite(largest) else largest


@numba.njit(error_model="numpy")
def _normal_logpdf(x: Any, loc: Any = 0.0, scale: Any = 1.0) -> Any:
    return -0.5 * ((x - loc) / scale) ** 2 - (np.log(scale) + 0.5 * np.log(2 * np.pi))


_SUBSTITUTES = {
    ("scipy.special", "gammaln"): _gammaln,
    ("scipy.special", "expit"): _expit,
    ("scipy.special", "logsumexp"): _logsumexp,
    ("scipy.stats", "norm.logpdf"): _normal_logpdf,
}


def substitute(function: Callable[..., Any]) -> Callable[..., Any]:
    for (module, name), replacement in _SUBSTITUTES.items():
        if module in sys.modules and operator.attrgetter(name)(sys.modules[module]) == function:
            return replacement
    return function


def matmul(left: Any, right: Any) -> Any:
    return left @ right


@overload(matmul, strict=False, jit_options={"fastmath": {"reassoc", "contract"}})
def _matmul(left: Any, right: Any) -> Any:
    """Numba's own takes only floats of one type, which a design matrix of counts is not."""
    if not isinstance(left, types.Array) or not isinstance(right, types.Array):
        return None
    if types.float64 not in (left.dtype, right.dtype):
        return matmul
    if left.ndim == right.ndim == 1:
        return _inner_product
    if left.dtype != right.dtype:
        return lambda left, right: np.asarray(left, np.float64) @ np.asarray(right, np.float64)
    return matmul


def _inner_product(left: Any, right: Any) -> float:
    if len(left) != len(right):
        raise ValueError
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total
