"""From flat names such as `theta[Choate]` back to variables with dimensions, as ArviZ wants them."""

import itertools
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.text import printable

_ELEMENT = re.compile(r"([^\[\]]+)\[([^\[\]]*)\]")
# HDF5 takes milliseconds to make each variable, so more than this are stored as one.
_MOST_VARIABLES = 300


class Variable(NamedTuple):
    name: str
    coordinates: dict[str, NDArray[Any]]  # by dimension
    columns: NDArray[np.intp]  # the Trace's column for each element, in the variable's shape


def variables_of(names: Sequence[str]) -> list[Variable]:
    """Every name is in exactly one Variable. Elements that do not fill a grid stand alone."""
    grids = [grid for name, elements in _families(names).items() for grid in _grids(name, elements, names)]
    if len(grids) > _MOST_VARIABLES:
        grids = [("parameters", [list(names)], np.arange(len(names)))]
    taken = {"chain", "draw"}
    legal = [_claim(name, taken) for name, _, _ in grids]
    return [
        Variable(name, {_claim(f"{name}_dim_{i}", taken): _coordinate(axis) for i, axis in enumerate(axes)}, columns)
        for name, (_, axes, columns) in zip(legal, grids, strict=True)
    ]


def _families(names: Sequence[str]) -> dict[str, list[tuple[tuple[str, ...], int]]]:
    families: dict[str, list[tuple[tuple[str, ...], int]]] = {}
    for column, name in enumerate(names):
        match = _ELEMENT.fullmatch(name)
        family, index = (match[1], tuple(match[2].split(","))) if match else (name, ())
        families.setdefault(family, []).append((index, column))
    return families


def _grids(
    name: str, elements: list[tuple[tuple[str, ...], int]], names: Sequence[str]
) -> list[tuple[str, list[list[str]], NDArray[np.intp]]]:
    column_at = dict(elements)
    if len({len(index) for index in column_at}) == 1:
        axes = [list(dict.fromkeys(axis)) for axis in zip(*column_at, strict=True)]
        if math.prod(map(len, axes)) == len(column_at) == len(elements):
            columns = np.array([column_at[index] for index in itertools.product(*axes)])
            return [(name, axes, columns.reshape([len(axis) for axis in axes]))]
    return [(names[column], [], np.array(column)) for _, column in elements]


def _claim(name: str, taken: set[str]) -> str:
    """A name that netCDF allows and that nothing else has."""
    legal = re.sub(r"^(?=\W|_nc4)|^$|/| $", "_", printable(name)[:200])
    candidates = itertools.chain([legal], (f"{legal}_{number}" for number in itertools.count(2)))
    free = next(candidate for candidate in candidates if candidate not in taken)
    taken.add(free)
    return free


def _coordinate(labels: list[str]) -> NDArray[Any]:
    if all(re.fullmatch(r"0|[1-9][0-9]{0,17}", label) for label in labels):
        return np.array(labels).astype(np.int64)
    return np.array([printable(label) for label in labels], dtype=object)
