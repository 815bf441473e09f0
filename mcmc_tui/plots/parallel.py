"""Parallel coordinates: an upright axis for each parameter, and a line across them for each draw."""

from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area, glyph_table, slots
from mcmc_tui.plots.axes import UNIT
from mcmc_tui.plots.canvas import Canvas, Ints, Phrase
from mcmc_tui.plots.look import ASCII, Ink

_STEPS = 3  # points on a line for each column of dots, so that steep lines stay whole


def draw_parallel(canvas: Canvas, names: Sequence[Phrase], draws: Floats, divergent: Floats, cursor: Floats) -> None:
    """The arrays are draw x parameter, as fractions of each parameter's axis."""
    area = Area(canvas, 0, 0, canvas.width, max(canvas.height - 1, 1), UNIT, UNIT)
    room = canvas.width // len(names)
    columns = ((np.arange(len(names)) + 0.5) * canvas.width / len(names)).astype(np.intp)
    axes = (columns + 0.5) / canvas.width
    area.stamp(columns, np.arange(area.height)[:, None], "│", Ink.AXIS)
    _draw_crowd(area, _crossings(area, axes, draws))
    area.draw_dots(_crossings(area, axes, divergent) > 0, Ink.DIVERGENT)
    area.draw_dots(_crossings(area, axes, cursor) > 0, Ink.EXACT)
    for column, (name, ink) in zip(columns.tolist(), names, strict=True):
        label = canvas.fitted(name, room - 1)
        canvas.write(column - cell_len(label) // 2, area.height, label, ink)


def _draw_crowd(area: Area, counts: Ints) -> None:
    in_cell, glyphs = area.by_cell(counts), area.canvas.look.glyphs
    inks = np.where(in_cell > in_cell.max() / 3, Ink.SHADE, Ink.BAND)
    if glyphs is ASCII or not area.canvas.look.palette.coloured:
        # Without colour the crowd must be faint, or it would hide the divergent lines.
        area.put(in_cell > 0, glyph_table(area.canvas.look.text("·"))[0], inks)
    else:
        area.draw_dots(counts > 0, inks)


def _crossings(area: Area, axes: Floats, draws: Floats) -> Ints:
    """How many points of the draws' lines fall on each dot."""
    height, width = area.shape
    across = np.linspace(axes[0], axes[-1], width * _STEPS)
    place = np.interp(across, axes, np.arange(len(axes)))
    before = place.astype(np.intp)
    start, end = draws[:, before], draws[:, np.minimum(before + 1, len(axes) - 1)]
    rows = slots(1 - start - (end - start) * (place - before), height)
    dots = (rows * width + slots(across, width))[(rows >= 0) & (rows < height)]
    return np.bincount(dots, minlength=height * width).reshape(height, width)
