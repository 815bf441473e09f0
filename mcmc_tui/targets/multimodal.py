"""Three round normals in equal parts."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from mcmc_tui.engine import inlined, jitable
from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.settings import Setting
from mcmc_tui.targets import exact
from mcmc_tui.targets.model import Model, Target, dispersed_start

_MEANS = np.array([[-1.5, -1.5], [1.5, 1.5], [-2.0, 2.0]])
_VARIANCES = np.array([0.8, 0.8, 0.5])
_LOG_VARIANCES = np.log(_VARIANCES)


@inlined
def _component(position: Floats, separation: float, k: int) -> tuple[float, float, float]:
    """Its log density, and that one's gradient."""
    across, up = separation * _MEANS[k, 0] - position[0], separation * _MEANS[k, 1] - position[1]
    precision = 1 / _VARIANCES[k]
    return -0.5 * precision * (across * across + up * up) - _LOG_VARIANCES[k], precision * across, precision * up


@jitable
def log_density(position: Floats, gradient: Floats, data: Floats) -> float:
    parts = _component(position, data[0], 0), _component(position, data[0], 1), _component(position, data[0], 2)
    highest = max(parts[0][0], parts[1][0], parts[2][0])
    total = across = up = 0.0
    for height, by_x, by_y in parts:
        weight = np.exp(height - highest)
        total, across, up = total + weight, across + weight * by_x, up + weight * by_y
    gradient[0], gradient[1] = across / total, up / total
    return highest + np.log(total)


def _build(settings: Mapping[str, Any], engine: str) -> Model:
    separation, names = settings["separation"], ["x", "y"]

    @cache
    def marginal(name: str) -> Marginal:
        return exact.normal_mixture(1.0, separation * _MEANS[:, names.index(name)], np.sqrt(_VARIANCES))

    def start(rng: np.random.Generator, dimension: int, attempt: int) -> Floats:
        return max(separation, 1.0) * dispersed_start(rng, dimension, attempt)

    return Model(2, names, log_density, data=np.array([separation], float), start=start, exact=marginal)


MULTIMODAL = Target(
    "multimodal",
    "Three modes: pull them apart, and each chain stays in the one it found.",
    _build,
    (Setting("separation", float, 1.0, "Scales the means of the modes.", low=0, high=20),),
)
