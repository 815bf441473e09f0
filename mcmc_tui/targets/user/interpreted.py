"""The user's functions called as Python. What they give is the answer that compiled code must match."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from mcmc_tui.errors import ModelError
from mcmc_tui.marginal import Floats
from mcmc_tui.targets.user.definition import Call, Definition
from mcmc_tui.targets.user.faults import describe, scalar
from mcmc_tui.targets.user.layout import Slot

# These say that rounding lost the answer, where NumPy would give NaN or an infinity.
_LOST_TO_ROUNDING = (OverflowError, FloatingPointError, np.linalg.LinAlgError)
_FAR_OUT = 1e100


class Interpreted:
    """Each function gets a copy of the values, so that it cannot damage the chain."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self._log_prob = definition.log_prob.run
        self.fault: ModelError | None = None  # the last one raised
        self.excused: ModelError | None = None  # the last one that counted as NaN

    def log_prob(self, values: Floats, _slopes: Any = None, _data: Any = None) -> float:
        try:
            value = self._log_prob(values.copy())
            return value if isinstance(value, float) else scalar(value)
        except (Exception, SystemExit) as error:
            return self.judge(error, self.definition.log_prob, values)

    def with_slopes(self, values: Floats, slopes: Floats, _data: Any = None) -> float:
        value, gradient = self.log_prob(values), self.definition.grad_log_prob
        if gradient and math.isfinite(value):
            try:
                self._spread(gradient.run(values.copy()), slopes)
            except (Exception, SystemExit) as error:
                return self.judge(error, gradient, values)
        return value

    def at(self, position: Floats) -> float:
        """log_prob at a position, without the Jacobian."""
        return self.log_prob(self.definition.layout.constrained(position))

    def judge(self, error: BaseException, call: Call, values: Floats) -> float:
        """NaN for arithmetic that failed through no fault of the model's. Anything else is raised."""
        fault = self.blame(error, call, values)
        is_arithmetic = isinstance(error, ArithmeticError | ValueError)
        if isinstance(error, _LOST_TO_ROUNDING) or (is_arithmetic and _is_far_out(values)):
            self.excused = fault
            return math.nan
        self.fault = fault
        raise fault from error

    def blame(self, error: BaseException, call: Call, values: Floats) -> ModelError:
        return ModelError(f"{describe(error, call.place)}\nat {self.definition.shown(values)}")

    def explain(self, error: Exception, position: Floats) -> str:
        """For `Model.explain`. A function that keeps state may not raise twice, so the first account is the one."""
        return str(self.fault or error)

    def _spread(self, given: Any, slopes: Floats) -> None:
        slots = self.definition.layout.slots
        if self.definition.is_flat and not isinstance(given, Mapping):
            given = {slots[0].name: given}
        if not isinstance(given, dict | Mapping):
            raise ModelError(f"grad_log_prob must return a dict by parameter, not a {type(given).__name__}.")
        for slot in slots:
            slope = given.get(slot.name)
            if isinstance(slope, float) and not slot.shape:
                slopes[slot.values.start] = slope
            else:
                slopes[slot.values] = _flattened(slope, slot)


def _flattened(slope: Any, slot: Slot) -> Floats:
    if slope is None:
        raise ModelError(f"grad_log_prob gave no gradient for {slot.name}.")
    array = np.asarray(slope, dtype=float)
    if array.shape != slot.shape and not array.size == 1 == math.prod(slot.shape):
        raise ModelError(f"grad_log_prob gave shape {array.shape} for {slot.name}, whose shape is {slot.shape}.")
    return array.ravel()


def _is_far_out(values: Floats) -> bool:
    """Whether a square would overflow or vanish, as happens only on a path that has diverged."""
    sizes = np.abs(values)
    return not np.all((sizes < _FAR_OUT) & (sizes > 1 / _FAR_OUT) | (sizes == 0))
