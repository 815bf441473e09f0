"""Neal's funnel (2003): v ~ N(0, 3), and each x ~ N(0, exp(v / 2))."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from mcmc_tui.engine import disjoint, jitable
from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.targets import exact
from mcmc_tui.targets.model import Model, Target, dimension_setting
from mcmc_tui.trace import unnamed


@jitable
@disjoint
def log_density(position: Floats, gradient: Floats, data: Floats) -> float:
    v, x, by_x = position[0], position[1:], gradient[1:]
    precision, squares = np.exp(-v), 0.0
    for i in range(len(x)):
        by_x[i] = -precision * x[i]
        squares += x[i] * x[i]
    gradient[0] = 0.5 * (precision * squares - len(x)) - v / 9
    return -0.5 * (precision * squares + len(x) * v + v * v / 9)


@cache
def _marginal_of_x() -> Marginal:
    v = np.linspace(-24, 33, 229)
    grid = 1e-3 * np.sinh(np.linspace(-16, 16, 1601))
    return exact.normal_mixture(np.exp(-v * v / 18), 0.0, np.exp(v / 2), grid)


def _marginal(name: str) -> Marginal:
    return exact.normal(0.0, 3.0) if name == "v" else _marginal_of_x()


def _build(settings: Mapping[str, Any], engine: str) -> Model:
    return Model(settings["dim"], ["v", *unnamed(settings["dim"] - 1)], log_density, exact=_marginal)


FUNNEL = Target(
    "funnel", "A wide mouth and a narrow neck, which no single step size suits.", _build, (dimension_setting(low=2),)
)
