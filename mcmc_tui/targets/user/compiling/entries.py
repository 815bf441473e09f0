"""C entries to a model's compiled functions."""

import contextlib
import hashlib
import warnings
from typing import Any

import numba
import numpy as np

from mcmc_tui.engine import compiler
from mcmc_tui.targets.user.compiling.refusal import NotCompiled
from mcmc_tui.targets.user.compiling.translator import Translator
from mcmc_tui.targets.user.definition import Definition
from mcmc_tui.targets.user.layout import Slot
from mcmc_tui.targets.user.reach import freeze, generated

# The last model's entries, under a hash of its code and its data: a rerun or a sweep compiles once.
_last: dict[bytes, tuple[Any, Any]] = {}

_SIGNATURE = (numba.float64[::1],) * 3
_LOG_PROB = "def call(values, slopes, data): return log_prob(values)"
_WITH_SLOPES = """
def call(values, slopes, data):
    slopes[:] = values  # a copy, since log_prob may change its arguments
    value = log_prob(slopes)
    if np.isfinite(value):
        given = gradient(values)
        {}
    return value
"""


def compile_entries(definition: Definition) -> tuple[Any, Any]:
    """Entries to the log density alone, and to it with its slopes if the model has a gradient. Raises NotCompiled."""
    key = _content_hash(definition)
    if key in _last:
        return _last[key]
    try:
        with warnings.catch_warnings(action="ignore"):
            entries = _compile(definition)
    except Exception as error:
        raise NotCompiled.from_numba(error) from error
    if key:
        _last.clear()
        _last[key] = entries
    return entries


def _content_hash(definition: Definition) -> bytes:
    """Empty for a model that cannot be pickled."""
    with contextlib.suppress(Exception):
        calls = [call and call.run for call in (definition.log_prob, definition.grad_log_prob)]
        return hashlib.sha256(freeze(calls)).digest()
    return b""


def _compile(definition: Definition) -> tuple[Any, Any]:
    slots = definition.layout.slots
    translator = Translator([slot.name for slot in slots])
    names = {
        "np": np,
        "log_prob": definition.log_prob.run,
        "gradient": definition.grad_log_prob and definition.grad_log_prob.run,
    }

    def entry(source: str) -> Any:
        function = translator.adapt(generated(source, names))
        function.compile(_SIGNATURE)
        linked = compiler.link(function, "numba")
        linked.constants = translator  # machine code refers to large arrays where they lie
        return linked

    if not definition.grad_log_prob:
        return entry(_LOG_PROB), None
    if definition.is_flat:
        stores = ["slopes[:] = np.asarray(given)"]
    else:
        stores = [_store(slot, f"given[{index}]") for index, slot in enumerate(slots)]
    return entry(_LOG_PROB), entry(_WITH_SLOPES.format("; ".join(stores)))


def _store(slot: Slot, slope: str) -> str:
    if not slot.shape:
        return f"slopes[{slot.values.start}] = {slope}"
    return f"slopes[{slot.values.start}:{slot.values.stop}] = np.asarray({slope}).ravel()"
