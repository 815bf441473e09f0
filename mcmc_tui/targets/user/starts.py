"""Where the chains of a user's model start, and where the model is tried before they do."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from mcmc_tui.errors import ModelError
from mcmc_tui.marginal import Floats
from mcmc_tui.targets.model import dispersed_start
from mcmc_tui.targets.user.definition import Definition
from mcmc_tui.targets.user.interpreted import Interpreted
from mcmc_tui.text import printable

_NEAR_ATTEMPTS = 40  # before looking farther from the origin
_PROBES, _PROBE_ATTEMPTS = 5, 400
_ALONG_THE_WAY = 1.0, 0.62, 0.38, 0.15


class Starts:
    def __init__(self, model: Interpreted) -> None:
        self._model = model
        self._initial = _initial_positions(model.definition)

    def __call__(self, rng: np.random.Generator, dimension: int, attempt: int) -> Floats:
        position = dispersed_start(rng, dimension, attempt)
        if len(self._initial):
            given = self._initial[rng.integers(len(self._initial))]
            is_given = ~np.isnan(given)
            with np.errstate(all="ignore"):
                return self._near(np.where(is_given, given, position), position * is_given)
        if attempt < _NEAR_ATTEMPTS:
            return position
        return (np.abs(position) if attempt % 2 else position) * 10 ** rng.uniform(-2, 3)

    def _near(self, centre: Floats, direction: Floats) -> Floats:
        """Apart from the other chains, but on the same hill: `initial` may have been given to choose one."""
        level, step = self._model.at(centre), 0.1 * direction * np.where(centre, np.abs(centre), 1.0)
        for _ in range(30 if math.isfinite(level) else 0):
            # The end of the step alone may have landed on another hill.
            if all(abs(self._model.at(centre + share * step) - level) < 2 * len(centre) for share in _ALONG_THE_WAY):
                break
            step /= 3
        return centre + step

    def probes(self) -> list[Floats]:
        """A few positions where the density is finite."""
        rng, definition = np.random.default_rng(0), self._model.definition
        found: list[Floats] = []
        for attempt in range(_PROBE_ATTEMPTS):
            position = self(rng, definition.layout.dimension, attempt // 2)
            if math.isfinite(value := self._model.at(position)):
                found.append(position)
            if len(found) == _PROBES:
                break
        if found:
            return found
        values = definition.shown(definition.layout.constrained(self(rng, definition.layout.dimension, 0)))
        cause = f"{definition.log_prob.place}: log_prob was {value}, for instance\nat {values}"
        advice = "Check `initial`." if len(self._initial) else "Declare the parameters' bounds, or give `initial`."
        raise ModelError(
            f"No finite starting point in {_PROBE_ATTEMPTS} tries. {advice}\n{self._model.excused or cause}"
        )


def _initial_positions(definition: Definition) -> Floats:
    """Rows of positions, with NaN for a parameter that `initial` leaves out."""
    initial, layout = definition.initial, definition.layout
    if initial is None:
        return np.empty((0, layout.dimension))
    if definition.is_flat:
        rows = np.atleast_2d(_numbers(initial, "initial"))
        if rows.shape[1:] != (layout.size,):
            raise ModelError(f"initial has shape {np.shape(initial)}, but ndim is {layout.size}.")
        return rows
    if not isinstance(initial, Mapping):
        raise ModelError("initial must be a dict of values by parameter.")
    slots = {slot.name: slot for slot in layout.slots}
    values = np.full(layout.size, np.nan)
    for name, value in initial.items():
        if name not in slots:
            raise ModelError(printable(f"initial has {name!r}, which is not among the parameters."))
        array, slot = _numbers(value, f"initial[{name!r}]"), slots[name]
        if array.shape not in (slot.shape, ()):
            raise ModelError(f"initial[{name!r}] has shape {array.shape}, but the shape of {name} is {slot.shape}.")
        values[slot.values] = array.ravel()
    position = layout.unconstrained(values)
    for name in initial:
        if not np.isfinite(position[slots[name].position]).all():
            raise ModelError(f"initial[{name!r}] must lie strictly within the constraint on {name}.")
    return position[None]


def _numbers(given: Any, label: str) -> Floats:
    try:
        array = np.array(given, dtype=float)
    except TypeError, ValueError:
        array = np.array(np.nan)
    if not np.isfinite(array).all():
        raise ModelError(f"{label} must hold finite numbers.")
    return array
