"""The Model for a `log_prob` function, by the quickest way that gives the same answers."""

import dataclasses
import functools
import weakref
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.targets.model import Model
from mcmc_tui.targets.user import bridge
from mcmc_tui.targets.user.agreement import Audit, disagreement
from mcmc_tui.targets.user.bridge import Route
from mcmc_tui.targets.user.definition import read_definition
from mcmc_tui.targets.user.derived import Derived
from mcmc_tui.targets.user.gradient_check import check_gradient
from mcmc_tui.targets.user.interpreted import Interpreted
from mcmc_tui.targets.user.jax_model import NotTraced, on_jax_arrays, traced, uses_jax
from mcmc_tui.targets.user.starts import Starts
from mcmc_tui.text import printable


class _Routes(NamedTuple):
    value: Route
    with_slopes: Route | None
    note: str


def function_model(title: str, namespace: Mapping[str, Any], engine: str) -> Model:
    definition = read_definition(title, namespace, engine)
    calls = definition.log_prob, definition.grad_log_prob, definition.derived
    in_jax: dict[str, Any] = {call.role: on_jax_arrays(call) for call in calls if call and uses_jax(call)}
    definition = dataclasses.replace(definition, **in_jax)
    layout, python = definition.layout, Interpreted(definition)
    with np.errstate(all="ignore"):
        starts = Starts(python)
        probes = starts.probes()
        if definition.grad_log_prob:
            check_gradient(python, probes[:3], definition.grad_log_prob.place)
        derived = definition.derived and Derived(python, definition.derived, layout.constrained(probes[0]))
        routes = _routes(python, probes, "jax" if "log_prob" in in_jax else engine)
    audit = routes.value.machine_code and Audit(python, routes.value.machine_code)

    def report(positions: Floats) -> Floats:
        values = layout.constrained(positions)
        if audit:
            audit(values)
        return np.hstack([values, derived(values)]) if derived else values

    return Model(
        layout.dimension,
        definition.names + (derived.names if derived else []),
        **(_called if engine == "numpy" else _linked)(routes, layout.size, layout.pieces),
        report=report,
        start=starts,
        explain=python.explain,
        notes=(printable(routes.note),),
    )


def _routes(python: Interpreted, probes: list[Floats], engine: str) -> _Routes:
    has_gradient = python.definition.grad_log_prob is not None
    source = "grad_log_prob, which was checked" if has_gradient else "central differences"

    def in_python(reason: object) -> _Routes:
        note = f"log_prob runs as Python, not compiled: {reason}. Gradients come from {source}."
        return _Routes(Route(python.log_prob), Route(python.with_slopes) if has_gradient else None, note)

    if engine == "jax":
        try:
            value, with_slopes = traced(python, probes)
        except NotTraced as reason:
            return in_python(reason)
        return _Routes(Route(value), Route(with_slopes), "log_prob was compiled by JAX, which also gives the gradient.")
    if engine == "numpy":
        return in_python("the engine is numpy")

    from mcmc_tui.targets.user.compiling import NotCompiled, compile_entries

    try:
        entry, sloped_entry = compile_entries(python.definition)
    except NotCompiled as reason:
        return in_python(reason)
    if difference := disagreement(python, entry, sloped_entry, probes):
        return in_python(difference)
    note = f"log_prob was compiled by Numba, and agrees with Python. Gradients come from {source}."
    return _Routes(Route(python.log_prob, entry), sloped_entry and Route(python.with_slopes, sloped_entry), note)


def _called(routes: _Routes, size: int, pieces: Floats) -> dict[str, Any]:
    """The Model's densities for a kernel that runs as Python."""

    def without_gradient(position: Floats, gradient: Floats, data: Floats) -> float:
        return bridge.cross(routes.value.python, None, position, gradient[:0], data)

    return {
        "without_gradient": without_gradient,
        "with_gradient": routes.with_slopes and functools.partial(bridge.cross, routes.with_slopes.python, None),
        "data": bridge.new_data([0] * 4, size, pieces),
        "linkage": "bridge",
    }


def _linked(routes: _Routes, size: int, pieces: Floats) -> dict[str, Any]:
    """The Model's densities for a compiled kernel."""
    from mcmc_tui.engine import compiler

    both = routes.value, routes.with_slopes or routes.value
    entries = [entry for route in both for entry in (compiler.link(route.python, "python"), route.machine_code)]
    addresses = [compiler.address(entry) if entry else 0 for entry in entries]
    return {
        "without_gradient": bridge.without_gradient,
        "with_gradient": routes.with_slopes and bridge.with_gradient,
        "data": _owning(bridge.new_data(addresses, size, pieces), entries),
        "linkage": "bridge",
    }


def _owning(data: Floats, entries: list[Any]) -> Floats:
    """Keep the entries alive for as long as the Model's array of their addresses."""
    weakref.finalize(data, entries.clear).atexit = False
    return data
