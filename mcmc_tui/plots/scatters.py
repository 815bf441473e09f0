"""Scatter plots, binned into dots, with divergences on top."""

from collections.abc import Mapping, Sequence

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import DIVERGENCE, FEW, Area, glyph_table, slots
from mcmc_tui.plots.axes import tag_of
from mcmc_tui.plots.canvas import Ints
from mcmc_tui.plots.look import ASCII, SHADES, Ink, series_ink
from mcmc_tui.plots.sparse import Mask

_ASCII_SHADES = ".:+o@"
_BUBBLES = "··•●●"
_SPIKES = 4  # cells where a chain may have stuck, which must not dim the rest
_ALWAYS_SHOWN = 16  # cells with a divergence


def count_points(area: Area, x: Floats, y: Floats) -> Ints:
    """How many points fall on each dot, within a rim of one dot that counts those beyond the limits."""
    height, width = area.shape
    columns, rows = slots(area.x.fraction(x), width) + 1, slots(1 - area.y.fraction(y), height) + 1
    places = (rows * (width + 2) + columns)[(rows >= 0) & (columns >= 0)]
    return np.bincount(places, minlength=(height + 2) * (width + 2)).reshape(height + 2, width + 2)


def draw_cloud(area: Area, counts: Ints, ink: int | None = None, *, rim: bool = True) -> None:
    """All the points in one ink or, by default, shaded by how many share a cell."""
    in_cell = area.by_cell(counts[1:-1, 1:-1])
    fullest = np.sort(in_cell, axis=None)[-_SPIKES - 1 :]
    peak = max(min(fullest[-1], 1.5 * fullest[0]) if fullest[0] else fullest[-1], 8)
    shades = np.minimum(SHADES * np.sqrt(in_cell / peak), SHADES - 1).astype(np.intp)
    inks = Ink.SHADE + shades if ink is None else ink
    if area.canvas.look.glyphs is ASCII:
        area.put(in_cell > 0, glyph_table(_ASCII_SHADES)[shades], inks)
    elif area.x.whole and area.y.whole and area.x.span < area.width and area.y.span < 2 * area.height:
        area.put(in_cell > 0, glyph_table(_BUBBLES)[shades], inks)
    else:
        area.draw_dots(counts[1:-1, 1:-1] > 0, inks)
    if rim:
        _mark_rim(area, counts, Ink.SHADE if ink is None else ink)


def draw_clouds(area: Area, counts: Sequence[Ints], series: Sequence[int]) -> None:
    """Several chains or runs, each in its own ink."""
    inks = [series_ink(index) for index in series]
    area.draw_shared([layer[1:-1, 1:-1] > 0 for layer in counts], inks, [tag_of(index) for index in series])
    for layer, ink in zip(counts, inks, strict=True):
        _mark_rim(area, layer, ink)


def draw_contrast(area: Area, counts: Mapping[int, Ints]) -> None:
    """Several runs: grey where all of them go, and elsewhere the inks of those that do."""
    inner = {index: layer[1:-1, 1:-1] for index, layer in counts.items()}
    reached = [_widened(area.by_cell(layer) > 0) for layer in inner.values()]
    common = np.logical_and.reduce(reached) & (len(counts) > 1)
    glyphs = area.canvas.look.glyphs
    common_dots = common.repeat(glyphs.down, axis=0).repeat(glyphs.across, axis=1)
    area.draw_dots(np.logical_or.reduce(list(inner.values())) & common_dots, Ink.WARMUP)
    draw_clouds(
        area, [layer * np.pad(~common_dots, 1, constant_values=True) for layer in counts.values()], list(counts)
    )


def _widened(cells: Mask) -> Mask:
    """With the cells to either side, since in the fringes it is chance which of two neighbours has a draw."""
    padded = np.pad(cells, ((0, 0), (1, 1)))
    return padded[:, :-2] | cells | padded[:, 2:]


def draw_divergences(area: Area, counts: Ints, draws: Ints | None = None, ink: int = Ink.DIVERGENT) -> bool:
    """If crosses would bury the cloud of `draws`, they go only where most of those diverge. Returns whether so."""
    weights, crowded = area.by_cell(counts[1:-1, 1:-1]).astype(float), False
    if draws is not None:
        in_cell = area.by_cell(draws[1:-1, 1:-1])
        most = max(_ALWAYS_SHOWN, int(np.count_nonzero(in_cell)) // 5)
        if crowded := bool(np.count_nonzero(weights) > most):
            weights /= in_cell + max(FEW, in_cell.sum() / 2000)
            weights[weights < np.sort(weights, axis=None)[-most]] = 0
    area.put(weights > 0, area.canvas.look.text(DIVERGENCE), ink)
    _mark_rim(area, counts, ink, None if area.canvas.look.palette.coloured else DIVERGENCE)
    return crowded


def _mark_rim(area: Area, counts: Ints, ink: int, mark: str | None = None) -> None:
    """Arrows where most of the points leave each edge."""
    glyphs = area.canvas.look.glyphs
    for edge, row, arrow in ((counts[0], 0, "▴"), (counts[-1], area.height - 1, "▾")):
        if edge.any():
            columns = np.clip((np.flatnonzero(2 * edge >= edge.max()) - 1) // glyphs.across, 0, area.width - 1)
            area.stamp(columns, row, mark or arrow, ink)
    for edge, column, arrow in ((counts[1:-1, 0], 0, "◂"), (counts[1:-1, -1], area.width - 1, "▸")):
        if edge.any():
            area.stamp(column, np.flatnonzero(2 * edge >= edge.max()) // glyphs.down, mark or arrow, ink)
