"""Cube: draws held as arrays of chain x draw x anything, whether in HDF5, Zarr, NumPy's files or memory."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.formats.manifest import Manifest
from mcmc_tui.marginal import Floats
from mcmc_tui.trace import RunInfo

VALUES_A_PIECE = 1 << 17


class Array(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...

    @property
    def dtype(self) -> np.dtype[Any]: ...

    def __getitem__(self, key: Any, /) -> Any: ...


@dataclass
class Block:
    """One stored array. `axes` says which of its axes are the chain and the draw."""

    array: Array
    columns: Sequence[int]  # where its elements go, in row-major order
    axes: tuple[int, int] = (0, 1)
    convert: Callable[[NDArray[Any]], NDArray[Any]] | None = None
    skipped: int = 0  # rows that come before its first

    @property
    def extent(self) -> tuple[int, int]:
        """Chains and draws."""
        return self.array.shape[self.axes[0]], self.array.shape[self.axes[1]] - self.skipped

    @property
    def width(self) -> int:
        return math.prod(size for axis, size in enumerate(self.array.shape) if axis not in self.axes)

    @property
    def chunk(self) -> tuple[int, int]:
        """The chains and draws that are stored together, and so cheapest to read together."""
        chunks = getattr(self.array, "chunks", None)
        if isinstance(chunks, tuple) and isinstance(chunks[0], int):
            return chunks[self.axes[0]], chunks[self.axes[1]]
        return (1 if self.axes[0] == 0 else self.extent[0]), 1

    def read(self, chains: slice, rows: slice) -> NDArray[Any]:
        """Chain x row x element."""
        key = [slice(None)] * (max(self.axes) + 1)
        key[self.axes[0]], key[self.axes[1]] = chains, slice(rows.start + self.skipped, rows.stop + self.skipped)
        part = np.moveaxis(np.asarray(self.array[tuple(key)]), self.axes, (0, 1))
        part = part.reshape(*part.shape[:2], self.width)
        return self.convert(part) if self.convert else part


@dataclass
class Section:
    """The warmup, or the draws."""

    values: list[Block]
    statistics: list[Block]
    lengths: list[int]  # rows that are real, by chain


@dataclass
class Cube:
    names: list[str]
    statistics: list[str]
    draws: Section
    info: RunInfo = field(default_factory=RunInfo)
    warmup: Section | None = None
    manifest: Manifest | None = None
    has_running_totals: bool = False  # whether the statistics of earlier rows change as the run goes on


class Gatherer:
    """Reads chosen columns out of Blocks, and touches no Block that has none of them."""

    def __init__(self, blocks: list[Block], columns: list[int], count: int) -> None:
        place = np.full(count, -1)
        place[columns] = np.arange(len(columns))
        self._width = len(columns)
        self._routes: list[tuple[Block, Any, Any]] = []
        for block in blocks:
            places = place[np.asarray(block.columns, dtype=int)]
            if (wanted := np.flatnonzero(places >= 0)).size:
                self._routes.append((block, _as_slice(wanted), _as_slice(places[wanted])))
        self.blocks = [block for block, _, _ in self._routes]

    def read(self, chains: slice, rows: slice) -> Floats:
        """Chain x row x column, with NaN in a column that no Block has."""
        gathered = np.full((chains.stop - chains.start, rows.stop - rows.start, self._width), np.nan)
        for block, source, destination in self._routes:
            gathered[:, :, destination] = block.read(chains, rows)[:, :, source]
        return gathered


def _as_slice(indices: NDArray[np.intp]) -> slice | NDArray[np.intp]:
    """A run of indices is copied several times faster as a slice."""
    return slice(indices[0], indices[-1] + 1) if (np.diff(indices) == 1).all() else indices


def unpadded_lengths(blocks: list[Block], chains: int, draws: int) -> list[int]:
    """Each chain's length, without the closing rows in which every value is NaN."""
    floats = sorted((block for block in blocks if block.array.dtype.kind == "f"), key=lambda block: block.width)
    lengths = np.full(chains, 0 if floats else draws)
    for block in floats:
        stop, step = draws, max(1, block.chunk[1])
        while stop > (shortest := lengths.min(initial=draws)):
            start = max(shortest, (stop - 1) // step * step)
            real = ~np.isnan(block.read(slice(0, chains), slice(start, stop))).all(axis=2)
            lengths = np.maximum(lengths, (real * np.arange(start + 1, stop + 1)).max(axis=1))
            stop, step = start, max(step, VALUES_A_PIECE // (chains * block.width))
    return lengths.tolist()
