"""A beat over a target of one dimension: the walker rides on the density, and its draws pile up beneath."""

from functools import partial

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area
from mcmc_tui.plots.axes import framed
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.histograms import draw_bars
from mcmc_tui.plots.look import ASCII, Ink
from mcmc_tui.plots.scale import Scale, plotted
from mcmc_tui.plots.steps.beat import Beat, Conditional, Spread, Stroke
from mcmc_tui.plots.steps.figures import draw_figure, draw_outline, shares_between
from mcmc_tui.plots.steps.grounds import Ground
from mcmc_tui.plots.steps.shading import hill_tones, shade
from mcmc_tui.plots.steps.strokes import draw_line, draw_mark
from mcmc_tui.runs.survey import Backdrop

_HEIGHTS = Scale(0, 1.15)


def draw_hill(canvas: Canvas, width: int, height: int, ground: Ground, beat: Beat) -> None:
    """In the top left `width` x `height` cells of the canvas. The draws have a strip of their own under the hill."""
    frame = Canvas(width, height, canvas.look)
    inner = framed(frame, ground.scale(1))
    canvas.paste(frame, 0, 0)
    whole = Area(canvas, 0, 0, inner.width, inner.height, inner.x, _HEIGHTS)
    low = whole.height * 2 // 5
    area, on_hill = whole.strip(0, whole.height - low), partial(_on_hill, ground.backdrop)
    middles = area.x.value_at((np.arange(area.width) + 0.5) / area.width)
    shade(area, hill_tones(area, _heights(ground.backdrop, middles)))
    if canvas.look.glyphs is not ASCII:
        area.draw_dots(area.graph(area.dot_centres(), _heights(ground.backdrop, area.dot_centres())), Ink.LABEL)
    if low:
        _draw_draws(whole.strip(area.height, low), ground)
    for figure in beat.figures:
        if isinstance(figure, Spread):
            _draw_spread(area, figure)
        elif isinstance(figure, Conditional):
            draw_line(area, on_hill(figure.section), figure.ink)
        elif isinstance(figure, Stroke) and not figure.dashed and not figure.arrow:
            draw_figure(area, figure._replace(points=_filled_in(figure.points)), beat, on_hill)
        else:
            draw_figure(area, figure, beat, on_hill)


def _heights(backdrop: Backdrop, values: Floats) -> Floats:
    return np.interp(plotted(values, backdrop.logs[1]), backdrop.grids[1], backdrop.density, left=0, right=0)


def _on_hill(backdrop: Backdrop, points: Floats) -> Floats:
    return np.column_stack([points[:, 1], _heights(backdrop, points[:, 1]) + 1e-6])


def _filled_in(points: Floats) -> Floats:
    """With points between its own, so that a path follows the slope."""
    places = np.linspace(0, len(points) - 1, 1 + (len(points) - 1) * max(1, 200 // len(points)))
    return np.interp(places, np.arange(len(points)), points[:, 1])[:, None].repeat(2, axis=1)


def _draw_spread(area: Area, spread: Spread) -> None:
    values = spread.points[np.isfinite(spread.points[:, 1]), 1]
    if not spread.is_ring:
        area.stamp(area.columns(values), area.height - 1, "·", Ink.EXACT)
    elif len(values):
        first, last = area.columns([values.min(), values.max()]).clip(-1, area.width)
        area.stamp(np.arange(first, last), 0, "─", Ink.EXACT)
        draw_mark(area, np.array([values.min(), area.y.high]), "◂" if first < 0 else "│", Ink.EXACT)
        draw_mark(area, np.array([values.max(), area.y.high]), "▸" if last == area.width else "│", Ink.EXACT)


def _draw_draws(area: Area, ground: Ground) -> None:
    """As a density, on the scale of the target's, whose outline is drawn over them."""
    backdrop, values, columns = ground.backdrop, ground.sample[:, 1], max(area.width // 24, 1)
    edges = area.x.value_at(np.arange(0, area.width + columns, columns) / area.width)
    mass = np.trapezoid(backdrop.density, backdrop.grids[1])
    shares = shares_between(edges, values) * ground.build_up
    heights = np.repeat(shares * mass / (area.x.span * columns / area.width), columns)[: area.width]
    area = area.scaled(Scale(0, 1.3 ** np.ceil(np.log(max(heights.max(), 1.2)) / np.log(1.3))))
    draw_bars(area, heights, Ink.DRAWS)
    draw_outline(area, area.dot_centres(), _heights(backdrop, area.dot_centres()))
    area.write(0, 0, "draws", Ink.LABEL)
