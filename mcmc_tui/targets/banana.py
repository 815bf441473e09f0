"""A bent normal: (x / 2, 2 y + 0.4 (x^2 + 4)) has mean (0, 4), unit variances and correlation 0.5."""

from collections.abc import Mapping
from typing import Any

from mcmc_tui.engine import inlined, jitable
from mcmc_tui.marginal import Floats
from mcmc_tui.targets import exact
from mcmc_tui.targets.model import Model, Target

_X_VARIANCE, _RIDGE_VARIANCE = 4.0, 0.1875


@inlined
def _ridge(x: Any) -> Any:
    """The mean of y given x."""
    return 1.2 + 0.125 * x - 0.2 * x * x


@jitable
def log_density(position: Floats, gradient: Floats, data: Floats) -> float:
    x, miss = position[0], position[1] - _ridge(position[0])
    gradient[0] = miss * (0.125 - 0.4 * x) / _RIDGE_VARIANCE - x / _X_VARIANCE
    gradient[1] = -miss / _RIDGE_VARIANCE
    return -0.5 * (x * x / _X_VARIANCE + miss * miss / _RIDGE_VARIANCE)


_marginal = exact.along_ridge(_X_VARIANCE, _ridge, _RIDGE_VARIANCE)


def _build(settings: Mapping[str, Any], engine: str) -> Model:
    return Model(2, ["x", "y"], log_density, exact=_marginal)


BANANA = Target("banana", "A curved ridge, which no straight proposal or fixed metric can follow.", _build)
