"""Digests of growing chains. Each reads a row once, so a frame costs the same however long the run has become."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.canvas import Ints

_MOST_BLOCKS = 4096
_ROWS_AT_ONCE = 65_536  # bounds the memory that a first reading takes


class _Blocks:
    """Two figures for each block of a chain's rows. Blocks double in length as the chain grows."""

    _fold: np.ufunc  # joins the figures of neighbouring blocks

    def __init__(self) -> None:
        self._values = np.zeros(0)
        self._blocks = np.zeros((2, 0))
        self._length = 1

    def _figures(self, values: Floats) -> Floats:
        """The two figures of each single row."""
        raise NotImplementedError

    def follow(self, values: Floats) -> None:
        """Take in the chain as it is now, which starts with the rows seen before."""
        self._values = values
        while len(values) > self._length * _MOST_BLOCKS:
            self._blocks = self._joined(self._blocks, 2)
            self._length *= 2
        stride = max(_ROWS_AT_ONCE, self._length)
        for start in range(self._blocks.shape[1] * self._length, len(values) - self._length + 1, stride):
            fresh = self._joined(self._figures(np.ascontiguousarray(values[start : start + stride])), self._length)
            self._blocks = np.append(self._blocks, fresh, axis=1)

    def _joined(self, figures: Floats, length: int) -> Floats:
        """What is left over after the last whole block is dropped."""
        whole = figures.shape[1] // length * length
        return self._fold.reduceat(figures[:, :whole], np.arange(0, whole, length), axis=1)

    def _folded(self, edges: Floats) -> Floats:
        """The figures of the rows from each edge up to the next, to the nearest block. NaN where there are none."""
        found = np.full((2, len(edges) - 1), np.nan)
        length = self._length if np.diff(edges).max() >= 4 * self._length else 1
        starts = np.clip(np.ceil(edges / length), 0, -(-len(self._values) // length)).astype(np.intp)
        if len(filled := np.flatnonzero(starts[1:] > starts[:-1])):
            figures = self._stretch(starts[0], starts[-1], length)
            found[:, filled] = self._fold.reduceat(figures, starts[filled] - starts[0], axis=1)
        return found

    def _stretch(self, start: int, stop: int, length: int) -> Floats:
        if length == 1:
            return self._figures(self._values[start:stop])
        rest = self._figures(self._values[self._blocks.shape[1] * length :])
        return np.append(self._blocks, self._joined(rest, rest.shape[1] or 1), axis=1)[:, start:stop]


class Envelope(_Blocks):
    """The extremes of a chain."""

    _fold = np.fmin

    def _figures(self, values: Floats) -> Floats:
        return np.array([values, -values])

    def between(self, edges: Floats) -> tuple[Floats, Floats]:
        """The least and greatest value of the line through the rows, from each edge to the next. NaN past its ends."""
        found = self._folded(edges)
        if len(self._values):
            crossings = self._figures(_line_at(self._values, edges))
            found = np.fmin(found, np.fmin(crossings[:, :-1], crossings[:, 1:]))
        return found[0], -found[1]


class Means(_Blocks):
    """The local level of a chain."""

    _fold = np.add

    def _figures(self, values: Floats) -> Floats:
        known = np.isfinite(values)
        return np.array([np.where(known, values, 0.0), known])

    def between(self, edges: Floats) -> Floats:
        """The mean of the finite values from each edge to the next. NaN where there are none."""
        total, count = self._folded(edges)
        return np.divide(total, count, out=np.full(len(count), np.nan), where=count > 0)


def _line_at(values: Floats, positions: Floats) -> Floats:
    last = len(values) - 1
    before = np.clip(positions, 0, last).astype(np.intp)
    start, end = values[before], values[np.minimum(before + 1, last)]
    with np.errstate(all="ignore"):
        line = start + (end - start) * (positions - before)
    return np.where((positions >= 0) & (positions <= last), line, np.nan)


class Flagged:
    """The rows at which a statistic of a chain is positive."""

    def __init__(self) -> None:
        self.rows: Ints = np.zeros(0, np.intp)
        self._seen = 0

    def follow(self, flags: Floats) -> None:
        if len(fresh := np.flatnonzero(flags[self._seen :] > 0)):
            self.rows = np.append(self.rows, fresh + self._seen)
        self._seen = len(flags)

    def within(self, start: float, stop: float) -> Ints:
        first, last = self.rows.searchsorted(np.ceil([start, stop]).astype(np.intp))
        return self.rows[first:last]


class Tally:
    """For each chain, the sum of some count over its rows."""

    def __init__(self) -> None:
        self._question: Hashable = None
        self._sums: dict[int, tuple[range, NDArray[Any]]] = {}

    def over(
        self, question: Hashable, rows: dict[int, range], count: Callable[[int, slice], NDArray[Any]]
    ) -> list[NDArray[Any]]:
        """Sums of `count(chain, rows)`. Rows already counted for the same `question` are not counted again."""
        if question != self._question:
            self._question, self._sums = question, {}
        for chain, wanted in rows.items():
            seen, total = self._sums.get(chain, (range(0), None))
            if total is None or seen.start != wanted.start or seen.stop > wanted.stop:
                seen, total = wanted[:0], count(chain, slice(0, 0))
            for start in range(seen.stop, wanted.stop, _ROWS_AT_ONCE):
                total = total + count(chain, slice(start, min(start + _ROWS_AT_ONCE, wanted.stop)))
            self._sums[chain] = wanted, total
        return [self._sums[chain][1] for chain in rows]
