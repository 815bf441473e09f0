"""A thin ring around the origin."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from mcmc_tui.engine import jitable
from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.targets import exact
from mcmc_tui.targets.model import Model, Target

_RADIUS, _WIDTH = 2.6, 0.033


@jitable
def log_density(position: Floats, gradient: Floats, data: Floats) -> float:
    radius = np.sqrt(position[0] ** 2 + position[1] ** 2)
    pull = -2 * (radius - _RADIUS) / (_WIDTH * radius)
    gradient[0], gradient[1] = pull * position[0], pull * position[1]
    return -((radius - _RADIUS) ** 2) / _WIDTH


@cache
def _marginal(name: str) -> Marginal:
    grid = np.linspace(-3.6, 3.6, 721)
    return exact.tabulated(grid, np.exp(-((np.hypot(grid[:, None], grid[::3]) - _RADIUS) ** 2) / _WIDTH).sum(axis=1))


def _build(settings: Mapping[str, Any], engine: str) -> Model:
    return Model(2, ["x", "y"], log_density, exact=_marginal)


DONUT = Target(
    "donut", "A thin ring, like the typical set in many dimensions: gradients go round, walks crawl.", _build
)
