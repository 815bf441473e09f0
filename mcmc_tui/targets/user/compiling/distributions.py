"""The log densities of scipy.stats in a form that Numba can compile, with SciPy's arguments and its edge cases.

Each formula is for one number, at location 0 and scale 1. It gives -inf outside the support, and NaN for a bad shape.
"""

import functools
import inspect
import math
import sys
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from mcmc_tui.targets.user.reach import generated

_LOG_ROOT_TAU = 0.5 * math.log(2 * math.pi)
_helper = register_jitable(error_model="numpy")


@_helper
def xlogy(x: float, y: float) -> float:
    return 0.0 if x == 0 and not np.isnan(y) else x * np.log(y)


@_helper
def xlog1py(x: float, y: float) -> float:
    return 0.0 if x == 0 and not np.isnan(y) else x * np.log1p(y)


@_helper
def betaln(a: float, b: float) -> float:
    """Past 1e5, a difference of log gammas has lost more digits than Stirling's series does."""
    small, large = (a, b) if a < b else (b, a)
    if large < 1e5 or not small > 0:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    rise = (large - 0.5) * np.log1p(small / large) + small * (np.log(large + small) - 1)
    return math.lgamma(small) - rise + small / (12 * large * (large + small))


@_helper
def _is_count(k: float, most: float) -> bool:
    return 0 <= k <= most and k == np.floor(k)


def _norm(x: float) -> float:
    return -0.5 * x * x - _LOG_ROOT_TAU


def _halfnorm(x: float) -> float:
    return -np.inf if x < 0 else math.log(2) - 0.5 * x * x - _LOG_ROOT_TAU


def _cauchy(x: float) -> float:
    return -math.log(math.pi) - np.log1p(x * x)


def _halfcauchy(x: float) -> float:
    return -np.inf if x < 0 else math.log(2 / math.pi) - np.log1p(x * x)


def _t(x: float, df: float) -> float:
    if df == np.inf:
        return -0.5 * x * x - _LOG_ROOT_TAU
    return -betaln(0.5, df / 2) - 0.5 * np.log(df) - (df + 1) / 2 * np.log1p(x * x / df)


def _laplace(x: float) -> float:
    return -math.log(2) - abs(x)


def _logistic(x: float) -> float:
    return -abs(x) - 2 * np.log1p(np.exp(-abs(x)))


def _uniform(x: float) -> float:
    return 0.0 if 0 <= x <= 1 else -np.inf


def _expon(x: float) -> float:
    return -np.inf if x < 0 else -x


def _gamma(x: float, a: float) -> float:
    return -np.inf if x < 0 else xlogy(a - 1, x) - x - math.lgamma(a)


def _invgamma(x: float, a: float) -> float:
    return -np.inf if x <= 0 else -(a + 1) * np.log(x) - 1 / x - math.lgamma(a)


def _lognorm(x: float, s: float) -> float:
    return -np.inf if x <= 0 else -0.5 * (np.log(x) / s) ** 2 - np.log(s * x) - _LOG_ROOT_TAU


def _weibull_min(x: float, c: float) -> float:
    return -np.inf if x < 0 else np.log(c) + xlogy(c - 1, x) - x**c


def _beta(x: float, a: float, b: float) -> float:
    return xlogy(a - 1, x) + xlog1py(b - 1, -x) - betaln(a, b) if 0 <= x <= 1 else -np.inf


def _poisson(k: float, mu: float) -> float:
    if not mu >= 0:
        return np.nan
    return xlogy(k, mu) - math.lgamma(k + 1) - mu if _is_count(k, np.inf) else -np.inf


def _bernoulli(k: float, p: float) -> float:
    if not 0 <= p <= 1:
        return np.nan
    return np.log(p) if k == 1 else np.log1p(-p) if k == 0 else -np.inf


def _binom(k: float, n: float, p: float) -> float:
    if not (_is_count(n, np.inf) and 0 <= p <= 1):
        return np.nan
    ways = math.lgamma(n + 1) - (math.lgamma(k + 1) + math.lgamma(n - k + 1))
    return ways + xlogy(k, p) + xlog1py(n - k, -p) if _is_count(k, n) else -np.inf


def _nbinom(k: float, n: float, p: float) -> float:
    if not (n > 0 and 0 < p <= 1):
        return np.nan
    ways = math.lgamma(n + k) - math.lgamma(k + 1) - math.lgamma(n)
    return ways + n * np.log(p) + xlog1py(k, -p) if _is_count(k, np.inf) else -np.inf


_AROUND_ZERO = _norm, _cauchy, _t, _laplace, _logistic
_ABOVE_ZERO = _halfnorm, _halfcauchy, _expon, _gamma, _invgamma, _lognorm, _weibull_min, _uniform, _beta
_DISCRETE = _poisson, _bernoulli, _binom, _nbinom
FORMULAS: dict[str, Any] = {formula.__name__[1:]: formula for formula in (*_AROUND_ZERO, *_ABOVE_ZERO, *_DISCRETE)}

_CONTINUOUS_ELEMENT = """
def call({names}, loc, scale):
    z = (x - loc) / scale
    return formula(z, {shapes}) - np.log(scale) if z == z {positive} and scale > 0 else np.nan
"""
_DISCRETE_ELEMENT = "def call({names}, loc): return formula(1.0 * k - loc, {shapes}) if k == k else np.nan"


def name_of(distribution: object) -> str | None:
    """If it is one of SciPy's that has a formula here. A frozen distribution holds a copy of SciPy's object."""
    stats, name = sys.modules.get("scipy.stats"), type(distribution).__name__.removesuffix("_gen")
    return name if stats and name in FORMULAS and type(distribution) is type(getattr(stats, name)) else None


def log_density_for(method: Any) -> Callable[..., Any] | None:
    """For the `logpdf` or `logpmf` of a distribution, frozen or not."""
    owner = method.__self__
    if (name := name_of(owner)) and method.__name__ in ("logpdf", "logpmf"):
        return _log_density(name)
    is_frozen = type(owner).__module__.startswith("scipy.stats") and hasattr(owner, "dist")
    if is_frozen and (name := name_of(owner.dist)) and method.__name__ in ("logpdf", "logpmf"):
        others = list(inspect.signature(_log_density(name)).parameters)[1:]
        return functools.partial(_log_density(name), **dict(zip(others, owner.args, strict=False)), **owner.kwds)
    return None


@functools.cache
def _log_density(name: str) -> Callable[..., Any]:
    formula = FORMULAS[name]
    first, *shapes = inspect.signature(formula).parameters
    is_discrete, names = formula in _DISCRETE, ", ".join([first, *shapes])
    source = (_DISCRETE_ELEMENT if is_discrete else _CONTINUOUS_ELEMENT).format(
        names=names,
        shapes=", ".join(f"1.0 * {shape}" for shape in shapes),
        positive="".join(f" and {shape} > 0" for shape in shapes),
    )
    element = numba.vectorize(generated(source, {"np": np, "formula": _helper(formula)}))
    defaults, rest = ("loc=0.0", "loc") if is_discrete else ("loc=0.0, scale=1.0", "loc, scale")
    return generated(f"def call({names}, {defaults}): return element({names}, {rest})", {"element": element})
