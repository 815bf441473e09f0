"""Draws that are already in memory, read by the same rules as files."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_tui.formats import arviz, npy
from mcmc_tui.formats.cube import Cube
from mcmc_tui.formats.cube_reader import CubeReader
from mcmc_tui.formats.reader import Stamp
from mcmc_tui.formats.selection import Selection
from mcmc_tui.trace import Trace


def read_groups(data: Any) -> Trace:
    """From ArviZ's InferenceData, or xarray's DataTree."""
    source = Path(type(data).__name__)
    groups = {name: _dataset(data[name]) for name in arviz.GROUPS if name in data}
    return _Held(source, arviz.cube_of(source, groups)).trace()


def read_arrays(arrays: Mapping[str, ArrayLike]) -> Trace:
    """From an array of chain x draw x anything for each name, or from one chain of scalars."""
    source = Path("arrays")
    return _Held(source, npy.cube_of(source, {name: np.asarray(array) for name, array in arrays.items()})).trace()


def _dataset(group: Any) -> arviz.Dataset:
    variables = {name: arviz.Stored(variable, variable.dims) for name, variable in group.variables.items()}
    return arviz.Dataset(variables, group.attrs)


class _Held(CubeReader):
    def __init__(self, source: Path, cube: Cube) -> None:
        super().__init__(source, Selection())
        self._cube = cube

    def current_stamp(self) -> Stamp:
        return self.stamp

    def open(self) -> AbstractContextManager[Cube]:
        return nullcontext(self._cube)

    def trace(self) -> Trace:
        self.look()
        for _ in self.pieces():
            pass
        trace = Trace(self._cube.names, self._cube.statistics, info=self._cube.info)
        trace.chains = self.chains
        return trace
