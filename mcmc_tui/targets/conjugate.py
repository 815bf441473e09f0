"""Four textbook posteriors. Each is normal-gamma: g ~ Gamma(shape, rate), and coefficients ~ N(centre, (g P)^-1).

The last coordinate is `power` log g: the log of a precision or rate (power 1), or of a standard deviation (-1/2).
"""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_tui.engine import inlined, jitable
from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.targets import exact
from mcmc_tui.targets.conditionals import COORDINATE, log_gamma_law, normal_law
from mcmc_tui.targets.model import Model, Target

_SHAPE, _RATE, _POWER, _CENTRE = range(4)  # in `data`; P follows the centre, row by row


@inlined
def _pull(position: Floats, data: Floats, row: int) -> float:
    """One element of P (coefficients - centre)."""
    count, total = len(position) - 1, 0.0
    for column in range(count):
        total += data[_CENTRE + count * (1 + row) + column] * (position[column] - data[_CENTRE + column])
    return total


@inlined
def _gamma_given_coefficients(position: Floats, data: Floats) -> tuple[float, float]:
    count, rate = len(position) - 1, data[_RATE]
    for row in range(count):
        rate += 0.5 * (position[row] - data[_CENTRE + row]) * _pull(position, data, row)
    return data[_SHAPE] + count / 2, rate


@jitable
def log_density(position: Floats, gradient: Floats, data: Floats) -> float:
    count = len(position) - 1
    shape, rate = _gamma_given_coefficients(position, data)
    log_g = position[count] / data[_POWER]
    g = np.exp(log_g)
    for row in range(count):
        gradient[row] = -g * _pull(position, data, row)
    gradient[count] = (shape - rate * g) / data[_POWER]
    return shape * log_g - rate * g


@jitable
def conditional(position: Floats, law: Floats, data: Floats) -> float:
    count, row = len(position) - 1, int(law[COORDINATE])
    if row == count:
        shape, rate = _gamma_given_coefficients(position, data)
        return log_gamma_law(law, shape, rate, data[_POWER])
    diagonal = data[_CENTRE + count * (1 + row) + row]
    mean = position[row] - _pull(position, data, row) / diagonal
    return normal_law(law, mean, diagonal * np.exp(position[count] / data[_POWER]))


def _normal_gamma(
    names: list[str], shape: float, rate: float, power: float, centre: ArrayLike = (), precision: ArrayLike = ()
) -> Model:
    centres = np.ravel(centre)

    @cache
    def marginal(name: str) -> Marginal:
        if name == names[-1]:
            return exact.gamma_power(shape, rate, power)
        index = names.index(name)
        variance = np.linalg.inv(np.atleast_2d(precision))[index, index]
        return exact.student_t(2 * shape, float(centres[index]), math.sqrt(variance * rate / shape))

    def report(positions: Floats) -> Floats:
        return np.column_stack([positions[:, :-1], np.exp(positions[:, -1].copy())])

    data = np.concatenate([[shape, rate, power], centres, np.ravel(precision)])
    return Model(len(names), names, log_density, data=data, report=report, conditional=conditional, exact=marginal)


def _poisson(settings: Mapping[str, Any], engine: str) -> Model:
    """20 counts that sum to 47, with the prior 1 / rate."""
    return _normal_gamma(["rate"], shape=47, rate=20, power=1)


def _normal_precision(settings: Mapping[str, Any], engine: str) -> Model:
    """The prior is 1 / tau on the precision."""
    n, mean, variance = 30, 15.0, 3.0
    return _normal_gamma(["mu", "tau"], (n - 1) / 2, (n - 1) * variance / 2, 1, mean, n)


def _normal_scale(settings: Mapping[str, Any], engine: str) -> Model:
    """The priors are flat on mu and sigma."""
    n, mean, sd = 100, 6.49, 3.40
    return _normal_gamma(["mu", "sigma"], (n - 2) / 2, (n - 1) * sd**2 / 2, -0.5, mean, n)


def regression_data() -> tuple[Floats, Floats]:
    rng = np.random.default_rng(1886)
    x = rng.uniform(0, 5, 25)
    return x, 1 + 0.7 * x + 0.8 * rng.standard_normal(len(x))


def _linear_regression(settings: Mapping[str, Any], engine: str) -> Model:
    """The priors are 1 / sigma^2 ~ Gamma(2, 1), and alpha, beta ~ N(0, 10 sigma)."""
    x, y = regression_data()
    design = np.column_stack([np.ones_like(x), x])
    precision = design.T @ design + np.eye(2) / 100
    centre = np.linalg.solve(precision, design.T @ y)
    rate = 1 + (y @ y - centre @ precision @ centre) / 2
    return _normal_gamma(["alpha", "beta", "sigma"], 2 + len(y) / 2, rate, -0.5, centre, precision)


POISSON = Target("poisson", "One positive rate: see a proposal that is too small, too large, and right.", _poisson)
NORMAL_PRECISION = Target(
    "normal-precision",
    "A mean and a precision whose conditionals are both conjugate: made for Gibbs.",
    _normal_precision,
)
NORMAL_SCALE = Target("normal-scale", "A mean and a standard deviation: what a healthy run looks like.", _normal_scale)
LINEAR_REGRESSION = Target(
    "linear-regression",
    "An intercept and a slope that trade off, which slows one-at-a-time updates.",
    _linear_regression,
)
