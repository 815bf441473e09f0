"""Interval plots: a row for each parameter, all on one axis."""

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area
from mcmc_tui.plots.canvas import Ints
from mcmc_tui.plots.look import Ink

LEGEND = [("─ 95%", Ink.DRAWS), ("━ 80%", Ink.SERIES), ("● median", Ink.STRONG)]


def draw_intervals(area: Area, rows: Ints, quantiles: Floats) -> None:
    """`quantiles` has a column for each of `rows`: the 2.5%, 10%, 50%, 90% and 97.5% points."""
    if not area.x.log:
        area.upright(0.0, "┊", Ink.AXIS)
    lowest, low, median, high, highest = area.columns(quantiles)
    columns = np.arange(area.width)
    for starts, ends, mark, ink in ((lowest, highest, "─", Ink.DRAWS), (low, high, "━", Ink.SERIES)):
        which, covered = np.nonzero((columns >= starts[:, None]) & (columns <= ends[:, None]))
        area.stamp(covered, rows[which], mark, ink)
    area.stamp(median, rows, "●", Ink.STRONG)
    area.stamp(0, rows[lowest == -1], "◂", Ink.DRAWS)
    area.stamp(area.width - 1, rows[highest == area.width], "▸", Ink.DRAWS)
