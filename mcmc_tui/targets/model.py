"""What a sampler needs of a target (`Model`), and what the user picks from (`Target`)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.settings import Setting

# f(position, gradient, data) -> log density on the unconstrained scale, Jacobian included.
# It must neither keep nor change `position`.
DensityFunction = Callable[[Floats, Floats, Floats], float]


def dispersed_start(rng: np.random.Generator, dimension: int, attempt: int) -> Floats:
    return rng.uniform(-2.0, 2.0, dimension)


@dataclass(frozen=True)
class Model:
    """A log density over `dimension` unconstrained reals. Give `with_gradient`, `without_gradient` or both.

    With no gradient, the gradient samplers take central differences.
    """

    dimension: int
    names: list[str]
    with_gradient: DensityFunction | None = None  # also fills `gradient`
    without_gradient: DensityFunction | None = None  # leaves `gradient` alone
    data: Floats = field(default_factory=lambda: np.zeros(0))
    # How the functions reach a compiled kernel: "core" ones are `@jitable` and cached on disk; so are
    # "bridge" ones, which call on to a user's code and may write in `data`;
    # "numba" ones are Numba dispatchers compiled in this process, "python" ones are called back.
    linkage: Literal["core", "bridge", "numba", "python"] = "core"
    # Positions (row x dimension) -> the reported parameters (row x name). None reports the position.
    report: Callable[[Floats], Floats] | None = None
    # A candidate start. It is asked again, with `attempt` counting up, until the density is finite there.
    start: Callable[[np.random.Generator, int, int], Floats] = dispersed_start
    # Gibbs conditionals: see targets/conditionals.py.
    conditional: DensityFunction | None = None
    exact: Callable[[str], Marginal | None] | None = None
    # The message for an exception that the density raised at a position (say where, in the user's terms).
    explain: Callable[[Exception, Floats], str] | None = None
    notes: tuple[str, ...] = ()  # for the user: whether it compiled, how gradients are taken

    def reported(self, positions: Floats) -> Floats:
        if self.report is None:
            return positions
        with np.errstate(all="ignore"):  # a divergence may fail at a point that overflows
            return self.report(positions)


@dataclass(frozen=True)
class Target:
    """Cheap to make, and picklable by cloudpickle. Only `build` does work or runs a user's code."""

    name: str
    teaches: str
    build: Callable[[Mapping[str, Any], str], Model]  # (settings, engine) -> Model
    settings: tuple[Setting, ...] = ()
    discrete: bool = False
    # For a user's model: a hash of its source. Empty for a built-in target.
    fingerprint: str = ""


def dimension_setting(low: int) -> Setting:
    return Setting("dim", int, 2, "Number of coordinates.", low=low, high=100_000)
