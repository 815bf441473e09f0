"""Compiling must never change an answer: compare machine code with Python, before a run and during it."""

import ctypes
import math
import time
from typing import Any

import numpy as np

from mcmc_tui.engine.pointer import SUCCEEDED
from mcmc_tui.errors import ModelError
from mcmc_tui.marginal import Floats
from mcmc_tui.targets.user.interpreted import Interpreted

_TOLERANCE = 1e-9
_AUDIT_SHARE = 0.01  # of a run's time


def disagreement(python: Interpreted, entry: Any, sloped_entry: Any, probes: list[Floats]) -> str | None:
    """How the compiled functions differ from Python at the probes, if they do."""
    for values in python.definition.layout.constrained(np.array(probes)):
        value, expected = _evaluate(entry, values)[0], python.log_prob(values)
        if python.log_prob(values) != expected:
            return "it gives different values at the same point, so its draws cannot be trusted"
        if not _agree(value, expected, _TOLERANCE):
            return f"compiled, it gave {value:.12g} where Python gives {expected:.12g}"
        if sloped_entry:
            slopes = np.zeros(len(values))
            python.with_slopes(values, slopes)
            if not np.abs(_evaluate(sloped_entry, values)[1] - slopes).max() <= _TOLERANCE * np.abs(slopes).max():
                return "compiled, grad_log_prob gave other values than Python gives"
    return None


class Audit:
    """Compares a draw now and then, since the chains go where no probe went."""

    def __init__(self, python: Interpreted, entry: Any) -> None:
        self._python, self._entry = python, entry
        self._due = 0.0

    def __call__(self, rows: Floats) -> None:
        if len(rows) and (began := time.perf_counter()) >= self._due:
            self._compare(rows[-1])
            self._due = began + (time.perf_counter() - began) / _AUDIT_SHARE

    def _compare(self, values: Floats) -> None:
        value = _evaluate(self._entry, values)[0]
        if not math.isfinite(value) or _agree(value, expected := self._python.log_prob(values), 1e-6):
            return
        # Far out, a badly conditioned sum may depend on its order. Python's own answer then wavers too.
        nudged = [self._python.log_prob(values * (1 + nudge)) for nudge in (-1e-12, 1e-12)]
        if abs(value - expected) > 100 * np.ptp([expected, *nudged]):
            definition = self._python.definition
            raise ModelError(
                f"{definition.log_prob.place}: compiled, log_prob gave {value:.12g} where Python gives "
                f"{expected:.12g}, so the run was stopped. Use the numpy engine.\nat {definition.shown(values)}"
            )


def _agree(value: float, expected: float, tolerance: float) -> bool:
    return math.isclose(value, expected, rel_tol=tolerance, abs_tol=tolerance)


def _evaluate(entry: Any, values: Floats) -> tuple[float, Floats]:
    """The value, which is NaN if the machine code raised, and the slopes."""
    result, copy, slopes = ctypes.c_double(), values.copy(), np.zeros(len(values))
    first, second = ((np.ctypeslib.as_ctypes(array), len(array)) for array in (copy, slopes))
    status = entry.ctypes(*first, *second, None, 0, ctypes.byref(result))
    return result.value if status == SUCCEEDED else math.nan, slopes
