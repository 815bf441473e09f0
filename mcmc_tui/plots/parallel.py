"""Parallel coordinates: an upright axis for each parameter, and a line across them for each draw."""

from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area, slots
from mcmc_tui.plots.axes import UNIT
from mcmc_tui.plots.canvas import Canvas, Phrase
from mcmc_tui.plots.look import BRAILLE, Ink
from mcmc_tui.plots.scale import Scale
from mcmc_tui.plots.sparse import Mask

_REACH = 3.3  # standard deviations
_GUTTER = 6
_STEPS = 3  # points on a line for each column of dots, so that steep lines stay whole


def draw_parallel(canvas: Canvas, names: Sequence[Phrase], draws: Floats, divergent: Floats, cursor: Floats) -> None:
    """The arrays are draw x parameter, in standard deviations from each parameter's mean."""
    left = _GUTTER if canvas.width > 5 * _GUTTER else 0
    area = Area(canvas, left, 0, canvas.width - left, max(canvas.height - 1, 1), UNIT, Scale(-_REACH, _REACH))
    columns = ((np.arange(len(names)) + 0.5) * area.width / len(names)).astype(np.intp)
    axes = (columns + 0.5) / area.width
    area.stamp(columns, np.arange(area.height)[:, None], "│", Ink.AXIS)
    for value, label in ((-2, "-2 sd"), (2, "+2 sd"), (0, "mean")) if left else ():
        canvas.write_right(left, int(area.rows(value)), label, Ink.LABEL)
    _draw_crowd(area, _crossings(area, axes, draws))
    area.draw_dots(_crossings(area, axes, divergent), Ink.DIVERGENT)
    area.draw_dots(_crossings(area, axes, cursor), Ink.EXACT)
    for column, (name, ink) in zip(columns.tolist(), names, strict=True):
        label = canvas.fitted(name, area.width // len(names) - 1)
        area.write(column - cell_len(label) // 2, area.height, label, ink)


def _draw_crowd(area: Area, dots: Mask) -> None:
    look = area.canvas.look
    if look.glyphs is BRAILLE and look.palette.coloured:
        area.draw_dots(dots, Ink.BAND)
    else:  # the crowd must be faint, or it would hide the divergent lines
        area.put(area.patterns(dots) > 0, look.text("·"), Ink.BAND)


def _crossings(area: Area, axes: Floats, draws: Floats) -> Mask:
    """The dots that the draws' lines pass through."""
    height, width = area.shape
    across = np.linspace(axes[0], axes[-1], width * _STEPS)
    place = np.interp(across, axes, np.arange(len(axes)))
    before = place.astype(np.intp)
    start, end = draws[:, before], draws[:, np.minimum(before + 1, len(axes) - 1)]
    rows = slots(1 - area.y.fraction(start + (end - start) * (place - before)), height)
    dots = (rows * width + slots(across, width))[(rows >= 0) & (rows < height)]
    return np.bincount(dots, minlength=height * width).reshape(height, width) > 0
