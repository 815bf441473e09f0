"""The Model for a PyMC model, compiled by PyTensor's Numba backend."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from mcmc_tui.errors import ModelError
from mcmc_tui.marginal import Floats
from mcmc_tui.targets.model import Model
from mcmc_tui.targets.user.faults import describe, listed
from mcmc_tui.targets.user.pymc_graphs import Graphs
from mcmc_tui.targets.user.reach import generated
from mcmc_tui.text import printable

_AS_PYTHON = "FAST_COMPILE"
_PROBES = 3


def pymc_model(title: str, model: Any, engine: str) -> Model:
    if not model.free_RVs:
        raise ModelError(printable(f"{title}: the PyMC model has no free variables."))
    if discrete := [variable.name for variable in model.discrete_value_vars]:
        advice = "Sum it out of the model: the samplers here move through continuous space."
        raise ModelError(printable(f"{title}: {discrete[0]} is discrete. {advice}"))
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return _build(title, Graphs(model), engine)
    except Exception as error:
        raise ModelError(describe(error, fallback=title)) from error


def _build(title: str, graphs: Graphs, engine: str) -> Model:
    variables = graphs.function(graphs.reported, _AS_PYTHON)
    names = graphs.names(variables(graphs.centre))
    entry, fill_rows, obstacle = _entries(graphs, engine)

    def start(rng: np.random.Generator, dimension: int, attempt: int) -> Floats:
        return graphs.centre + rng.uniform(-1.0, 1.0, dimension) * 0.9**attempt

    def report(positions: Floats) -> Floats:
        values = np.empty((len(positions), len(names)))
        fill_rows(np.array(positions, order="C"), values)
        return values

    def explain(error: Exception, position: Floats) -> str:
        return f"{describe(error, title)}\nat {listed(dict(zip(graphs.free, variables(position), strict=False)))}"

    how = f"runs as Python, not compiled: {obstacle}" if obstacle else "was compiled by PyTensor's Numba backend"
    source = "PyTensor" if graphs.has_gradient else "central differences"
    return Model(
        len(graphs.centre),
        names,
        with_gradient=entry if graphs.has_gradient else None,
        without_gradient=None if graphs.has_gradient else entry,
        linkage="python" if obstacle else "numba",
        report=report,
        start=start,
        explain=explain,
        notes=(printable(f"The PyMC model {how}. Gradients come from {source}."),),
    )


def _entries(graphs: Graphs, engine: str) -> tuple[Any, Any, str]:
    """The density, the function that fills reported rows, and what kept them from compiling, if anything did."""
    python = _density_entry(graphs.function(graphs.density, _AS_PYTHON), graphs.slope_shapes)
    probes = graphs.centre + np.random.default_rng(0).uniform(-1.0, 1.0, (_PROBES, len(graphs.centre)))
    expected = _answers(python, probes)  # an index that is out of range raises here
    obstacle = "the engine is numpy"
    # The rewrite leans on PyTensor's insides. If it fails, PyTensor's own code is the next best.
    for keeps_scalars in (True, False) if engine == "numba" else ():
        try:
            entry, fill_rows = _compiled(graphs, keeps_scalars)
            if np.allclose(_answers(entry, probes), expected, rtol=1e-6) or not np.isfinite(expected).all():
                fill_rows(probes[:0], probes[:0])
                return entry, fill_rows, ""
            obstacle = "compiled, it gave other values than Python gives"
        except Exception as error:
            obstacle = describe(error, fallback="Numba").partition("\n")[0][:120]
    return python, _rows_entry(graphs.function(graphs.row, _AS_PYTHON)), obstacle


def _compiled(graphs: Graphs, keeps_scalars: bool) -> tuple[Any, Any]:
    import numba

    mode = "NUMBA"
    if keeps_scalars:
        from mcmc_tui.targets.user.pymc_scalars import numba_mode

        mode = numba_mode()
    density, row = graphs.function(graphs.density, mode).vm.jit_fn, graphs.function(graphs.row, "NUMBA").vm.jit_fn
    return numba.njit(_density_entry(density, graphs.slope_shapes)), numba.njit(_rows_entry(row))


def _answers(entry: Any, probes: Floats) -> Floats:
    gradients = np.zeros_like(probes)
    values = [entry(probe, gradient, probe[:0]) for probe, gradient in zip(probes, gradients, strict=True)]
    return np.column_stack([values, gradients])


def _density_entry(density: Callable[[Floats], Any], shapes: list[tuple[int, ...]]) -> Any:
    """Written out as source, since the parts differ in type."""
    stores, start = [], 0
    for part, shape in enumerate(shapes, 1):
        slope = f"parts[{part}][i]" if shape else f"parts[{part}]"
        stores.append(f"for i in range({math.prod(shape)}): gradient[{start} + i] = {slope}")
        start += math.prod(shape)
    lines = ["def call(position, gradient, data):", "parts = density(position)", *stores, "return parts[0]"]
    return generated("\n    ".join(lines), {"density": density})


def _rows_entry(row: Callable[[Floats], Any]) -> Any:
    def fill_rows(positions: Floats, values: Floats) -> None:
        for index in range(len(positions)):
            reported = row(positions[index])[0]
            for i in range(len(reported)):  # a slice would take seconds longer to compile
                values[index, i] = reported[i]

    return fill_rows
