"""Lines and marks along any path. A path that leaves the area keeps its direction, however far it flies."""

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area
from mcmc_tui.plots.canvas import Ints
from mcmc_tui.plots.look import ASCII
from mcmc_tui.plots.scale import plotted

_FAR = 1e9  # cells
_SLOPES = np.array(list("-\\|/"))
_ARROWS, _ASCII_ARROWS = "▶▼◀▲", ">v<^"


def in_cells(area: Area, points: Floats) -> Floats:
    """Columns and rows, with their fractions, even far outside the area."""
    points = np.atleast_2d(points)
    with np.errstate(all="ignore"):
        across = (plotted(points[:, 0], area.x.log) - area.x.low) / area.x.span * area.width
        down = (area.y.high - plotted(points[:, 1], area.y.log)) / area.y.span * area.height
        cells = np.column_stack([across, down]).clip(-1e300, 1e300)
        return cells / np.maximum(np.abs(cells).max(axis=1, keepdims=True) / _FAR, 1)


def clipped(area: Area, cells: Floats) -> tuple[Floats, Floats]:
    """The starts and ends of the parts of a path's segments that lie within the area."""
    starts, moves = cells[:-1], np.diff(cells, axis=0)
    with np.errstate(all="ignore"):
        moves = np.where(moves == 0, 1e-12, moves)
        edges = np.stack([-starts / moves, (np.array([area.width, area.height]) - starts) / moves])
        enters, leaves = edges.min(axis=0).max(axis=1).clip(min=0), edges.max(axis=0).min(axis=1).clip(max=1)
    seen = enters <= leaves
    return (starts + enters[:, None] * moves)[seen], (starts + leaves[:, None] * moves)[seen]


def draw_line(area: Area, points: Floats, ink: int, *, dashed: bool = False) -> None:
    glyphs = area.canvas.look.glyphs
    dots = np.array([1, 1] if glyphs is ASCII else [glyphs.across, glyphs.down])
    starts, ends = (cells * dots for cells in clipped(area, in_cells(area, points)))
    counts = np.ceil(np.abs(ends - starts).max(axis=1, initial=0)).astype(np.intp) + 1
    segments = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(segments)) - (np.cumsum(counts) - counts)[segments]) / np.maximum(counts - 1, 1)[segments]
    along = starts[segments] + shares[:, None] * (ends - starts)[segments]
    columns, rows = along.astype(np.intp).clip(0, dots * (area.width, area.height) - 1).T
    if dashed:
        travelled = np.cumsum(np.abs(np.diff(along, axis=0, prepend=along[:1])).max(axis=1, initial=0))
        is_new = np.diff((travelled / (2 if glyphs is ASCII else 2.5)).astype(np.intp), prepend=-1) > 0
        columns, rows, segments = columns[is_new], rows[is_new], segments[is_new]
    if glyphs is ASCII:
        mask, slopes = np.zeros((area.height, area.width), bool), np.full((area.height, area.width), " ")
        mask[rows, columns], slopes[rows, columns] = True, _SLOPES[_bearings(ends - starts, 8) % 4][segments]
        area.put(mask, slopes, ink)
    else:
        mask = np.zeros(area.shape, bool)
        mask[rows, columns] = True
        area.draw_dots(mask, ink)


def draw_arrowhead(area: Area, points: Floats, ink: int) -> None:
    """Where the path ends, or leaves the area for the last time."""
    starts, ends = clipped(area, in_cells(area, points))
    if len(ends):
        arrows = _ASCII_ARROWS if area.canvas.look.glyphs is ASCII else _ARROWS
        _stamp_within(area, ends[-1], arrows[_bearings(ends - starts, 4)[-1]], ink)


def draw_mark(area: Area, point: Floats, glyph: str, ink: int, *, towards: Floats | None = None) -> None:
    """A mark outside the area goes on its edge, in line with `towards`."""
    cell = in_cells(area, point)[0]
    if towards is not None and len(ends := clipped(area, in_cells(area, np.array([towards, point])))[1]):
        cell = ends[0]
    if not np.isnan(cell).any():
        _stamp_within(area, cell, glyph, ink)


def _stamp_within(area: Area, cell: Floats, glyph: str, ink: int) -> None:
    column, row = cell.clip(0, (area.width - 1, area.height - 1)).astype(np.intp)
    area.stamp(column, row, glyph, ink)


def _bearings(moves: Floats, count: int) -> Ints:
    """Clockwise from the right, in `count` steps. A cell is twice as high as it is wide."""
    return np.round(np.arctan2(2 * moves[:, 1], moves[:, 0]) / (2 * np.pi) * count).astype(np.intp) % count
