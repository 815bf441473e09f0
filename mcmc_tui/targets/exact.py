"""Exact marginals, from closed forms and one-dimensional quadrature."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from mcmc_tui.marginal import Floats, Marginal

_POINTS = 1601


def tabulated(grid: Floats, density: Floats) -> Marginal:
    """From a density known up to a constant, on a grid that holds all its mass."""
    density = density / np.trapezoid(density, grid)
    mean = float(np.trapezoid(grid * density, grid))
    return Marginal(grid, density, mean, math.sqrt(np.trapezoid((grid - mean) ** 2 * density, grid)))


def normal(mean: float, sd: float) -> Marginal:
    z = np.linspace(-8, 8, _POINTS)
    return Marginal(mean + sd * z, np.exp(-z * z / 2) / (sd * math.sqrt(2 * math.pi)), mean, sd)


def normal_mixture(weights: ArrayLike, means: ArrayLike, sds: ArrayLike, grid: Floats | None = None) -> Marginal:
    shares, centres, spreads = np.broadcast_arrays(weights, means, sds)
    shares = shares / shares.sum()
    mean = float(shares @ centres)
    sd = math.sqrt(shares @ (spreads**2 + (centres - mean) ** 2))
    if grid is None:
        grid = mean + sd * np.sinh(np.linspace(-3.7, 3.7, _POINTS))
    density = np.exp(-0.5 * ((grid[:, None] - centres) / spreads) ** 2) @ (shares / spreads)
    return Marginal(grid, density / math.sqrt(2 * math.pi), mean, sd)


def along_ridge(x_variance: float, ridge: Callable[[Floats], Floats], y_variance: float) -> Callable[[str], Marginal]:
    """The marginals of `x` and `y`, where x is normal around 0, and y is normal around ridge(x)."""

    @cache
    def marginal(name: str) -> Marginal:
        x = normal(0.0, x_variance**0.5)
        return x if name == "x" else normal_mixture(x.density[::2], ridge(x.grid[::2]), y_variance**0.5)

    return marginal


def student_t(df: float, centre: float = 0.0, scale: float = 1.0) -> Marginal:
    reach = 3 + 14 / df  # on the scale of asinh, far enough to leave out under a millionth of the mass
    z = np.sinh(np.linspace(-reach, reach, 2 * _POINTS - 1))
    log_constant = math.lgamma((df + 1) / 2) - math.lgamma(df / 2) - math.log(df * math.pi) / 2
    density = np.exp(log_constant - (df + 1) / 2 * np.log1p(z * z / df)) / scale
    sd = scale * math.sqrt(df / (df - 2)) if df > 2 else math.nan
    return Marginal(centre + scale * z, density, centre if df > 1 else math.nan, sd)


def gamma_power(shape: float, rate: float, power: float) -> Marginal:
    """Of a Gamma variable raised to `power`."""
    logs = math.log(shape / rate) + np.linspace(-11, 11, _POINTS) * math.copysign(shape**-0.5, power)
    log_density = shape * logs - rate * np.exp(logs)
    return exponential_of(power * logs, np.exp(log_density - log_density.max()))


def exponential_of(logs: Floats, density: Floats) -> Marginal:
    """Of exp(x), from the density of x on an even grid."""
    values, shares = np.exp(logs), density / density.sum()
    mean = float(shares @ values)
    return Marginal(values, shares / (logs[1] - logs[0]) / values, mean, math.sqrt(shares @ (values - mean) ** 2))
