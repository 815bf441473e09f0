"""Curves, drawn by plotext. No other module may call it.

plotext has one global figure, aborts the process on a NaN in a line, and takes gigabytes over a point far
outside its limits. So calls take turns, and it sees only finite points that lie next to its canvas.
"""

import threading
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.look import BRAILLE

Mask = NDArray[np.bool_]
_FIGURE_LOCK = threading.Lock()
_PATTERNS = {glyph: pattern for pattern, glyph in enumerate(BRAILLE.dots)}


def polyline(across: Floats, up: Floats, shape: tuple[int, int]) -> Mask:
    """The dots of a line through points given as fractions of a grid's width and height. A NaN breaks the line."""
    height, width = shape
    # The canvas has a margin of one dot, where whatever lies outside the grid is sent and then cut off.
    points = np.column_stack([_dots(across, width), _dots(1 - up, height)]) + 1
    return _plotted(points.tobytes(), -(-(width + 2) // 2), -(-(height + 2) // 4))[1 : height + 1, 1 : width + 1]


def _dots(fractions: Floats, count: int) -> Floats:
    return np.clip(np.floor(np.clip(fractions, -1, 2) * count - (fractions == 1)), -1, count)


@lru_cache(maxsize=64)
def _plotted(packed_points: bytes, columns: int, rows: int) -> Mask:
    points = np.frombuffer(packed_points).reshape(-1, 2)
    known = np.isfinite(points).all(axis=1)
    stretches = [part[np.isfinite(part).all(axis=1)] for part in np.split(points, np.flatnonzero(~known))]
    with _FIGURE_LOCK:
        lines = _figure([part for part in stretches if len(part)], columns, rows).splitlines()
    patterns = np.zeros((rows, columns), np.uint8)
    for row, line in enumerate(lines[:rows]):
        patterns[row, : len(line)] = [_PATTERNS.get(glyph, 0) for glyph in line]
    dots = np.unpackbits(patterns[..., None], axis=2, bitorder="little").reshape(rows, columns, 4, 2)
    return dots.transpose(0, 2, 1, 3).reshape(4 * rows, 2 * columns).astype(bool)


def _figure(stretches: list[Floats], columns: int, rows: int) -> str:
    import plotext

    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(columns, rows)
    figure.axes(False)
    for axis, dots in (("x", 2 * columns), ("y", 4 * rows)):
        figure.ruler(axis).ticks([])
        figure.ruler(axis).lim(0, dots)
        figure.ruler(axis).alignment(lim="edge")
    for points in stretches:
        across, up = points[:, 0] + 0.5, 4 * rows - points[:, 1] - 0.5
        figure.draw(figure.signal(across.tolist(), up.tolist(), marker="braille").lines())
    return str(figure.build().string(colorless=True))
