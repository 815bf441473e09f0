"""A normal with one correlation between every pair of coordinates, and log-spaced standard deviations."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mcmc_tui.engine import disjoint, inlined, jitable
from mcmc_tui.errors import InputError
from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.settings import Setting
from mcmc_tui.targets import exact
from mcmc_tui.targets.conditionals import COORDINATE, normal_law
from mcmc_tui.targets.model import Model, Target, dimension_setting
from mcmc_tui.trace import unnamed

# The inverse of the correlation matrix is own I - shared 11'. The inverse scales follow them in `data`.
_OWN, _SHARED, _INVERSE_SCALES = range(3)


@inlined
def _shared_pull(position: Floats, data: Floats) -> float:
    inverse_scales, total = data[_INVERSE_SCALES:], 0.0
    for i in range(len(position) if data[_SHARED] else 0):
        total += position[i] * inverse_scales[i]
    return data[_SHARED] * total


@jitable
@disjoint
def log_density(position: Floats, gradient: Floats, data: Floats) -> float:
    own, shared, inverse_scales = data[_OWN], _shared_pull(position, data), data[_INVERSE_SCALES:]
    total = 0.0
    for i in range(len(position)):
        standard = position[i] * inverse_scales[i]
        pull = shared - own * standard
        gradient[i] = pull * inverse_scales[i]
        total += pull * standard
    return 0.5 * total


@jitable
def conditional(position: Floats, law: Floats, data: Floats) -> float:
    i = int(law[COORDINATE])
    inverse_scale, diagonal = data[_INVERSE_SCALES + i], data[_OWN] - data[_SHARED]
    others = _shared_pull(position, data) - data[_SHARED] * position[i] * inverse_scale
    return normal_law(law, others / (diagonal * inverse_scale), diagonal * inverse_scale**2)


def _build(settings: Mapping[str, Any], engine: str) -> Model:
    dimension, correlation = settings["dim"], settings["correlation"]
    if (dimension - 1) * correlation <= -1:
        raise InputError(
            f"{dimension:,} coordinates cannot all have a correlation of {correlation:g} with each other: "
            f"it must be above {-1 / (dimension - 1):.4g}.",
            "correlation",
        )
    scales = settings["scale_ratio"] ** np.linspace(-0.5, 0.5, dimension) if dimension > 1 else np.ones(1)
    own = 1 / (1 - correlation)
    data = np.concatenate([[own, own * correlation / (1 + (dimension - 1) * correlation)], 1 / scales])
    names = unnamed(dimension)
    scale_of = dict(zip(names, scales.tolist(), strict=True))

    def marginal(name: str) -> Marginal:
        return exact.normal(0.0, scale_of[name])

    return Model(dimension, names, log_density, data=data, conditional=conditional, exact=marginal)


NORMAL = Target(
    "normal",
    "The easy case, made hard by dimension, correlation or uneven scales.",
    _build,
    (
        dimension_setting(low=1),
        Setting("correlation", float, 0.0, "Between every pair of coordinates.", low=-1, high=1, exclusive=True),
        Setting("scale_ratio", float, 1.0, "The widest standard deviation over the narrowest.", low=1, high=1e12),
    ),
)
