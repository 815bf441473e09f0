"""A `log_prob` written in jax.numpy: JAX compiles it and gives its gradient."""

import dataclasses
import sys
from collections import OrderedDict
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.targets.model import DensityFunction
from mcmc_tui.targets.user.definition import Call
from mcmc_tui.targets.user.faults import describe
from mcmc_tui.targets.user.interpreted import Interpreted
from mcmc_tui.targets.user.reach import reachable


class NotTraced(Exception):
    """JAX cannot follow the function, as when it branches on a parameter."""


def uses_jax(call: Call) -> bool:
    return "jax" in sys.modules and any(map(_is_from_jax, reachable(call.run)))


def _is_from_jax(value: Any) -> bool:
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return any(str(home).partition(".")[0] in ("jax", "jaxlib") for home in (name, type(value).__module__))


def on_jax_arrays(call: Call) -> Call:
    """The call on JAX's arrays, which have `.at`. It is compiled if it can be, since JAX is slow step by step."""
    import jax

    def in_order(values: Any) -> Any:
        result = call.run(values)
        return OrderedDict(result) if isinstance(result, dict) else result  # JAX would sort a plain dict

    ways: list[Callable[[Any], Any]] = [jax.jit(in_order), lambda values: call.run(jax.numpy.asarray(values))]

    def run(values: Any) -> Any:
        if len(ways) > 1:
            try:
                return ways[0](values)
            except Exception:  # if the fault is the model's, it comes again below
                del ways[0]
        return ways[0](values)

    return dataclasses.replace(call, run=run)


def traced(python: Interpreted, probes: list[Floats]) -> tuple[DensityFunction, DensityFunction]:
    """Functions of (values, slopes, data): the log density alone, and with its slopes."""
    import jax
    import jax.numpy as jnp

    call, rows = python.definition.log_prob, python.definition.layout.constrained(np.array(probes))

    def log_prob(values: Any) -> Any:
        return jnp.reshape(call.run(values), ()).astype(float)

    def packed(values: Any) -> Any:
        value, slopes = jax.value_and_grad(log_prob)(values)
        return jnp.append(slopes, value)

    # Waiting for another thread would cost more than a small model does.
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    try:
        alone, together = jax.jit(log_prob), jax.jit(packed).lower(rows[0]).compile()
    except Exception as error:
        where = describe(error, call.place).partition(": ")[0]
        raise NotTraced(f"JAX could not trace it, with a {type(error).__name__} ({where})") from error
    _check_indices(python, log_prob, rows)

    def with_slopes(values: Floats, slopes: Floats, data: Floats) -> float:
        result = np.asarray(together(values))
        slopes[:] = result[:-1]
        return result[-1]

    return lambda values, slopes, data: float(alone(values)), with_slopes


def _check_indices(python: Interpreted, log_prob: Callable[[Any], Any], rows: Floats) -> None:
    """JAX takes the nearest element for an index that is out of range."""
    import jax
    from jax.experimental import checkify

    checked = jax.jit(checkify.checkify(log_prob, errors=checkify.index_checks))
    for values in rows:
        if message := checked(values)[0].get():
            raise python.blame(IndexError(message), python.definition.log_prob, values)
