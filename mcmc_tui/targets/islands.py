"""Seven islands with populations 1 to 7: Metropolis at its smallest."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mcmc_tui.engine import jitable
from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.targets.model import Model, Target

_COUNT = 7


@jitable
def log_density(position: Floats, gradient: Floats, data: Floats) -> float:
    return np.log(position[0]) if 1 <= position[0] <= _COUNT else -np.inf


def _any_island(rng: np.random.Generator, dimension: int, attempt: int) -> Floats:
    return rng.integers(1, _COUNT + 1, dimension).astype(float)


def _exact(name: str) -> Marginal:
    islands = np.arange(1.0, _COUNT + 1)
    shares = islands / islands.sum()
    mean = float(shares @ islands)
    return Marginal(islands, shares, mean, float(np.sqrt(shares @ (islands - mean) ** 2)), discrete=True)


def _build(settings: Mapping[str, Any], engine: str) -> Model:
    return Model(1, ["island"], without_gradient=log_density, start=_any_island, exact=_exact)


ISLANDS = Target(
    "islands", "A traveller who only compares neighbours visits each island in proportion.", _build, discrete=True
)
