"""Digests of growing chains. Each reads a row once, so a frame costs the same however long the run has become."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.canvas import Ints

_MOST_BLOCKS = 8192
_ROWS_AT_ONCE = 65_536  # bounds the memory that a first reading takes


class Envelope:
    """The least and greatest value in each block of a chain's rows. Blocks double in length as the chain grows."""

    def __init__(self) -> None:
        self._values = self._lows = self._highs = np.zeros(0)
        self._block = 1

    def follow(self, values: Floats) -> None:
        """Take in the chain as it is now, which starts with the rows seen before."""
        self._values = values
        while len(values) > self._block * _MOST_BLOCKS:
            self._lows, self._highs = _by_block(self._lows, self._highs, 2)
            self._block *= 2
        stride = max(_ROWS_AT_ONCE, self._block)
        for start in range(len(self._lows) * self._block, len(values) - self._block + 1, stride):
            fresh = np.ascontiguousarray(values[start : start + stride])
            lows, highs = _by_block(fresh, fresh, self._block)
            self._lows, self._highs = np.append(self._lows, lows), np.append(self._highs, highs)

    def between(self, edges: Floats) -> tuple[Floats, Floats]:
        """The least and greatest value of the line through the rows, from each edge to the next. NaN past its ends."""
        values = self._values
        lows, highs = np.full((2, len(edges) - 1), np.nan)
        if not len(values):
            return lows, highs
        block = self._block if edges[1] - edges[0] >= 4 * self._block else 1
        starts = np.clip(np.ceil(edges / block), 0, -(-len(values) // block)).astype(np.intp)
        filled = np.flatnonzero(starts[1:] > starts[:-1])
        for found, blocks, pick in ((lows, self._lows, np.fmin), (highs, self._highs, np.fmax)):
            rest = values[len(blocks) * block :]
            series = values if block == 1 else np.append(blocks, pick.reduce(rest, initial=np.nan))
            if len(filled):
                found[filled] = pick.reduceat(series[: starts[-1]], starts[filled])
        crossing = _line_at(values, edges)
        return np.fmin(lows, np.fmin(crossing[:-1], crossing[1:])), np.fmax(highs, np.fmax(crossing[:-1], crossing[1:]))


def _by_block(lows: Floats, highs: Floats, block: int) -> tuple[Floats, Floats]:
    """Extremes of whole blocks; what is left over is dropped."""
    whole = len(lows) // block * block
    starts = np.arange(0, whole, block)
    return np.fmin.reduceat(lows[:whole], starts), np.fmax.reduceat(highs[:whole], starts)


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
    ) -> Sequence[NDArray[Any]]:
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
