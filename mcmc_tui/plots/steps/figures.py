"""What the plane and the line have in common."""

from collections.abc import Callable

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area
from mcmc_tui.plots.look import BRAILLE, Ink
from mcmc_tui.plots.steps.beat import Beads, Beat, Mark, Stroke
from mcmc_tui.plots.steps.strokes import draw_arrowhead, draw_line, draw_mark, in_cells

_ROOM_FOR_A_BEAD = 2.5  # columns


def draw_figure(area: Area, figure: Stroke | Mark | Beads, beat: Beat, place: Callable[[Floats], Floats]) -> None:
    """`place` turns values of the pair into values on the area's axes."""
    if isinstance(figure, Stroke):
        points = place(figure.points)
        draw_line(area, points, figure.ink, dashed=figure.dashed)
        if figure.arrow:
            draw_arrowhead(area, points, figure.ink)
    elif isinstance(figure, Mark):
        before = _way_to(figure, beat)
        towards = None if before is None else place(before[None])[0]
        draw_mark(area, place(figure.point[None])[0], figure.glyph, figure.ink, towards=towards)
    else:
        points = place(figure.points)
        gaps = np.hypot(*(np.diff(in_cells(area, points), axis=0) * (1, 2)).T)
        if not len(gaps) or np.median(gaps) >= _ROOM_FOR_A_BEAD:
            area.stamp(area.columns(points[:, 0]), area.rows(points[:, 1]), "•", figure.ink)


def _way_to(mark: Mark, beat: Beat) -> Floats | None:
    """The point from which a stroke leads to the mark, if one does."""
    strokes = (figure.points for figure in beat.figures if isinstance(figure, Stroke) and len(figure.points) > 1)
    return next((points[-2] for points in strokes if (points[-1] == mark.point).all()), None)


def draw_outline(area: Area, values: Floats, heights: Floats) -> None:
    """The exact shape over bars, where it is above the ground and the dots are fine enough to leave the bars seen."""
    if area.height > 2 and area.canvas.look.glyphs is BRAILLE:
        is_filled = np.isin(area.cells, list(BRAILLE.rising[5:]))
        dots = area.graph(values, np.where(heights > 0.04, heights, np.nan))
        area.draw_dots(dots, np.where(is_filled, Ink.EXACT_ON_DRAWS, Ink.EXACT))


def shares_between(edges: Floats, values: Floats) -> Floats:
    return np.diff(np.searchsorted(np.sort(values), edges)) / max(len(values), 1)
