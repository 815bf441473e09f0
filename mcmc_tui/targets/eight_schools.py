"""The eight schools of Rubin (1981): mu ~ N(0, 5), tau ~ half-Cauchy(0, 5), theta ~ N(mu, tau), y ~ N(theta, s).

The position is mu, log tau, and z = c mu + tau^c (theta - mu) / tau for the centering c.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from mcmc_tui.engine import disjoint, inlined, jitable
from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.settings import Setting
from mcmc_tui.targets import exact
from mcmc_tui.targets.conditionals import AUXILIARY, COORDINATE, UNKNOWN, log_gamma_law, normal_law
from mcmc_tui.targets.model import Model, Target
from mcmc_tui.trace import element_names

_EFFECTS = np.array([28.0, 8, -3, 7, -1, 1, 18, 12])
_PRECISIONS = np.array([15.0, 10, 16, 11, 9, 11, 10, 18]) ** -2
_SCHOOLS = len(_EFFECTS)
_PRIOR_VARIANCE = 25.0
_NAMES = ["mu", "tau", "log_tau", *element_names("theta", (_SCHOOLS,))]


@inlined
def _scales(log_tau: float, centering: float) -> tuple[float, float]:
    """tau, and tau^-c"""
    return np.exp(log_tau), np.exp(-centering * log_tau) if centering else 1.0


@jitable
@disjoint
def log_density(position: Floats, gradient: Floats, data: Floats) -> float:
    mu, log_tau, centering = position[0], position[1], data[0]
    tau, shrink = _scales(log_tau, centering)
    z, by_z = position[2:], gradient[2:]
    squares = by_mu = by_log_tau = 0.0
    for j in range(_SCHOOLS):
        offset = (z[j] - centering * mu) * shrink
        miss = _EFFECTS[j] - mu - tau * offset
        pull = miss * _PRECISIONS[j]
        by_offset = tau * pull - offset
        squares += offset * offset + miss * pull
        by_z[j] = by_offset * shrink
        by_mu += pull - centering * by_offset * shrink
        by_log_tau += (tau * pull - centering * by_offset) * offset
    cauchy, jacobian_power = 1 + tau * tau / _PRIOR_VARIANCE, 1 - _SCHOOLS * centering
    gradient[0] = by_mu - mu / _PRIOR_VARIANCE
    gradient[1] = by_log_tau + jacobian_power - 2 + 2 / cauchy
    return jacobian_power * log_tau - np.log(cauchy) - 0.5 * (squares + mu * mu / _PRIOR_VARIANCE)


@jitable
def conditional(position: Floats, law: Floats, data: Floats) -> float:
    mu, centering, coordinate = position[0], data[0], int(law[COORDINATE])
    tau, shrink = _scales(position[1], centering)
    reach = tau * shrink  # of theta, for a unit of z
    if coordinate == 0:
        slope = 1 - centering * reach
        precision, pull = 1 / _PRIOR_VARIANCE, 0.0
        for j in range(_SCHOOLS):
            precision += (centering * shrink) ** 2 + slope**2 * _PRECISIONS[j]
            pull += centering * shrink**2 * position[2 + j]
            pull += slope * (_EFFECTS[j] - reach * position[2 + j]) * _PRECISIONS[j]
        return normal_law(law, pull / precision, precision)
    if coordinate > 1:
        weight = reach * _PRECISIONS[coordinate - 2]
        precision = shrink**2 + reach * weight
        return normal_law(law, centering * mu + weight * (_EFFECTS[coordinate - 2] - mu) / precision, precision)
    if centering != 1:
        return UNKNOWN
    # A half-Cauchy is an inverse gamma with an inverse-gamma scale, which is drawn first.
    rate = law[AUXILIARY] / (shrink**2 + 1 / _PRIOR_VARIANCE)
    for j in range(_SCHOOLS):
        rate += 0.5 * (position[2 + j] - mu) ** 2
    return log_gamma_law(law, (_SCHOOLS + 1) / 2, rate, -0.5)


@cache
def _marginal(name: str) -> Marginal:
    """Given tau everything is normal, which leaves one integral."""
    log_tau = np.linspace(-18, 8, 2601)
    tau_squared = np.exp(2 * log_tau)[:, None]
    weights = 1 / (1 / _PRECISIONS + tau_squared)
    mu_variance = 1 / (1 / _PRIOR_VARIANCE + weights.sum(axis=1))
    mu_mean = mu_variance * (weights @ _EFFECTS)
    evidence = np.log(weights).sum(axis=1) + np.log(mu_variance) - weights @ _EFFECTS**2 + mu_mean**2 / mu_variance
    density = np.exp(evidence / 2 + log_tau) / (1 + tau_squared[:, 0] / _PRIOR_VARIANCE)
    if name == "log_tau":
        return exact.tabulated(log_tau, density)
    if name == "tau":
        return exact.exponential_of(log_tau, density)
    mean, variance = mu_mean, mu_variance
    if name != "mu":
        j = _NAMES.index(name) - 3
        pooling = weights[:, j] / _PRECISIONS[j]
        mean = pooling * mu_mean + (1 - pooling) * _EFFECTS[j]
        variance = pooling**2 * mu_variance + (1 - pooling) / _PRECISIONS[j]
    return exact.normal_mixture(density[::20], mean[::20], np.sqrt(variance[::20]))


def _build(settings: Mapping[str, Any], engine: str) -> Model:
    centering = settings["centering"]

    def report(positions: Floats) -> Floats:
        columns = positions.T[[0, 1, *range(1, 2 + _SCHOOLS)]]  # a copy whose long axis is contiguous
        mu, tau, theta = columns[0], columns[1], columns[3:]
        np.exp(tau, out=tau)
        if centering != 1:
            theta -= centering * mu
            theta *= tau ** (1 - centering)
            theta += mu
        return columns.T

    data = np.array([centering], float)
    return Model(2 + _SCHOOLS, _NAMES, log_density, data=data, report=report, conditional=conditional, exact=_marginal)


def _centering(default: float) -> Setting:
    return Setting(
        "centering",
        float,
        default,
        "1 samples the effects themselves; 0 samples their standardised offsets from mu.",
        low=0,
        high=1,
        extremes="Near 1, weak data leave a funnel; near 0, strong data would.",
    )


CENTERED = Target(
    "eight-schools-centered", "A hierarchy with a funnel, in whose neck NUTS diverges.", _build, (_centering(1.0),)
)
NONCENTERED = Target(
    "eight-schools-noncentered",
    "The same posterior, reparameterised so that the funnel is gone.",
    _build,
    (_centering(0.0),),
)
