"""Forms that Numba can compile of functions that models often use, and a quicker product of vectors."""

import math
import sys
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import overload

from mcmc_tui.targets.user.compiling.distributions import betaln, xlog1py, xlogy


def _gammaln(x: float) -> float:
    return math.lgamma(x)


def _expit(x: float) -> float:
    return 1.0 / (1.0 + np.exp(-1.0 * x))


def _log_expit(x: float) -> float:
    return -np.logaddexp(0.0, -1.0 * x)


def _logit(x: float) -> float:
    return np.log(x) - np.log1p(-1.0 * x)


def _erf(x: float) -> float:
    return math.erf(x)


def _ndtr(x: float) -> float:
    return 0.5 * math.erfc(-x / math.sqrt(2))


@numba.njit
def _log_sum(terms: Any) -> Any:
    largest = terms.max()
    return largest + np.log(np.exp(terms - largest).sum()) if np.isfinite(largest) else largest


def _logsumexp(a: Any, axis: Any = None) -> Any:
    raise NotImplementedError("for compiled code only")


@overload(_logsumexp, strict=False)
def _typed_logsumexp(a: Any, axis: Any = None) -> Any:
    if axis is None or isinstance(axis, types.Omitted | types.NoneType):
        return lambda a, axis=None: _log_sum(np.asarray(a))
    return _logsumexp_of_matrix if getattr(a, "ndim", 0) == 2 else None


def _logsumexp_of_matrix(a: Any, axis: Any = None) -> Any:
    if not -2 <= axis < 2:
        raise ValueError
    rows = a if axis % 2 else a.T
    sums = np.empty(len(rows))
    for i in range(len(rows)):
        sums[i] = _log_sum(rows[i])
    return sums


@numba.njit
def _clip(a: Any, a_min: Any, a_max: Any) -> Any:
    """Numba's own takes no single number."""
    return np.minimum(np.maximum(a, a_min), a_max)


def _dot(a: Any, b: Any) -> Any:
    return np.dot(a, b)


@overload(_dot, strict=False)
def _typed_dot(a: Any, b: Any) -> Any:
    return (lambda a, b: matmul(a, b)) if {getattr(a, "ndim", 0), getattr(b, "ndim", 0)} <= {1, 2} else None


_ELEMENTWISE = _gammaln, _expit, _log_expit, _logit, _erf, _ndtr, xlogy, xlog1py, betaln
_SPECIAL = {"logsumexp": _logsumexp, **{each.__name__.lstrip("_"): numba.vectorize(each) for each in _ELEMENTWISE}}
_OTHERS = (np.clip, _clip), (np.dot, _dot), (any, np.any), (all, np.all)


def substitute(function: Callable[..., Any]) -> Callable[..., Any]:
    special = sys.modules.get("scipy.special")
    pairs = [(getattr(special, name, None), replacement) for name, replacement in _SPECIAL.items()]
    return next((replacement for original, replacement in (*pairs, *_OTHERS) if original is function), function)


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
