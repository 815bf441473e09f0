"""A round multivariate Student t."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from mcmc_tui.engine import disjoint, jitable
from mcmc_tui.marginal import Floats
from mcmc_tui.settings import Setting
from mcmc_tui.targets import exact
from mcmc_tui.targets.model import Model, Target, dimension_setting
from mcmc_tui.trace import unnamed


@jitable
@disjoint
def log_density(position: Floats, gradient: Floats, data: Floats) -> float:
    df, squares = data[0], 0.0
    for i in range(len(position)):
        squares += position[i] * position[i]
    power = df + len(position)
    pull = -power / (df + squares)
    for i in range(len(position)):
        gradient[i] = pull * position[i]
    return -0.5 * power * np.log1p(squares / df)


def _build(settings: Mapping[str, Any], engine: str) -> Model:
    dimension, marginal = settings["dim"], cache(lambda: exact.student_t(settings["df"]))
    data = np.array([settings["df"]], float)
    return Model(dimension, unnamed(dimension), log_density, data=data, exact=lambda name: marginal())


STUDENT_T = Target(
    "student-t",
    "Heavy tails: rare long excursions make means and their errors unreliable.",
    _build,
    (
        dimension_setting(low=1),
        Setting("df", float, 3.0, "Degrees of freedom: no variance up to 2, and no mean up to 1.", low=0.5, high=1e6),
    ),
)
