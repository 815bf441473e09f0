"""The target's density as the background of a canvas or, where there are too few colours, as a stipple."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area, glyph_table
from mcmc_tui.plots.canvas import Canvas, Ints
from mcmc_tui.plots.look import ASCII, Ink, Look
from mcmc_tui.plots.scale import Scale
from mcmc_tui.runs.survey import Backdrop

# The share of the mass that lies outside each tone.
_OUTSIDE = np.array([0.002, 0.012, 0.05, 0.15, 0.32, 0.55, 0.8])
_STIPPLE, _ASCII_STIPPLE = " ···░░░░", " ...::::"
_FINE = 3  # samples along each side of half a cell, so that a thin ridge is not missed


class Shaded(Canvas):
    """Each cell has a tone behind its upper half, and one behind its lower half."""

    def __init__(self, width: int, height: int, look: Look) -> None:
        super().__init__(width, height, look)
        self.tones = np.zeros((self.height, self.width, 2), np.uint8)

    def changes(self, earlier: Canvas) -> Iterator[tuple[int, int, int]]:
        yield from super().changes(earlier)
        former = earlier.tones if isinstance(earlier, Shaded) else 0
        for row in np.flatnonzero((self.tones != former).any(axis=(1, 2))).tolist():
            yield row, 0, self.width


def has_tones(look: Look) -> bool:
    return look.palette.label.startswith("#")


def shade(area: Area, tones: Ints) -> None:
    """`tones` has two rows for each row of cells."""
    canvas, halves = area.canvas, tones.reshape(area.height, 2, area.width).transpose(0, 2, 1)
    if isinstance(canvas, Shaded) and has_tones(canvas.look):
        canvas.tones[area.top : area.top + area.height, area.left : area.left + area.width] = halves
    else:
        levels = (halves.sum(axis=2) + 1) // 2
        stipple = glyph_table(_ASCII_STIPPLE if canvas.look.glyphs is ASCII else _STIPPLE)
        area.put(levels > 0, stipple[levels], Ink.AXIS)


@lru_cache(maxsize=8)
def plane_tones(backdrop: Backdrop, x: Scale, y: Scale, width: int, height: int) -> Ints:
    """Tones that step up at contours which hold 99.8%, 99%, 95%, 85%, 68%, 45% and 20% of the mass."""
    ordered = np.sort(backdrop.density, axis=None)
    contours = ordered[np.searchsorted(np.cumsum(ordered), _OUTSIDE * ordered.sum())]
    columns = _resampled(backdrop.density.T, backdrop.grids[0], x.low + x.span * _middles(width * _FINE))
    heights = _resampled(columns.T, backdrop.grids[1], y.high - y.span * _middles(2 * height * _FINE))
    fine = np.searchsorted(contours, heights)
    return np.ceil(fine.reshape(2 * height, _FINE, width, _FINE).mean(axis=(1, 3)) - 0.4).astype(np.intp)


def hill_tones(area: Area, heights: Floats) -> Ints:
    """A tone under a curve, from its height at each column."""
    levels = 1 - _middles(2 * area.height)
    return 2 * (levels[:, None] < area.y.fraction(heights))


def _middles(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


def _resampled(rows: Floats, grid: Floats, places: Floats) -> Floats:
    """From a row for each point of an even grid, one for each place. Beyond the grid they are zero."""
    padded = np.pad(rows, ((1, 2), (0, 0)))
    shares, before = np.modf(np.clip(1 + (places - grid[0]) / (grid[1] - grid[0]), 0, len(grid) + 1))
    lower, upper = padded[before.astype(np.intp)], padded[before.astype(np.intp) + 1]
    return lower + shares[:, None] * (upper - lower)
