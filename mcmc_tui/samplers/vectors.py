"""Vector operations as loops, which compile to code that does not allocate."""

import numpy as np

from mcmc_tui.engine import disjoint, inlined, jitable
from mcmc_tui.marginal import Floats


@inlined
@disjoint
def copy(target: Floats, source: Floats) -> None:
    for i in range(len(target)):
        target[i] = source[i]


@inlined
def dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@jitable
def fill_normal(target: Floats, rng: np.random.Generator) -> None:
    for i in range(len(target)):
        target[i] = rng.standard_normal()
