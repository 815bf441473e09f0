"""A wavy normal: (x, y + sin 5x) has mean 0, variances 2 and 0.5, and covariance 0.25."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mcmc_tui.engine import inlined, jitable
from mcmc_tui.marginal import Floats
from mcmc_tui.targets import exact
from mcmc_tui.targets.model import Model, Target

_X_VARIANCE, _RIDGE_VARIANCE = 2.0, 0.46875


@inlined
def _ridge(x: Any) -> Any:
    """The mean of y given x."""
    return 0.125 * x - np.sin(5 * x)


@jitable
def log_density(position: Floats, gradient: Floats, data: Floats) -> float:
    x, miss = position[0], position[1] - _ridge(position[0])
    gradient[0] = miss * (0.125 - 5 * np.cos(5 * x)) / _RIDGE_VARIANCE - x / _X_VARIANCE
    gradient[1] = -miss / _RIDGE_VARIANCE
    return -0.5 * (x * x / _X_VARIANCE + miss * miss / _RIDGE_VARIANCE)


_marginal = exact.along_ridge(_X_VARIANCE, _ridge, _RIDGE_VARIANCE)


def _build(settings: Mapping[str, Any], engine: str) -> Model:
    return Model(2, ["x", "y"], log_density, exact=_marginal)


SQUIGGLE = Target("squiggle", "A ridge that bends again and again, so that steps must stay short.", _build)
