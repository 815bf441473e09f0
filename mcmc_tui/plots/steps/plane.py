"""A beat over a target of two or more dimensions, with the marginals along the edges."""

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area, glyph_table
from mcmc_tui.plots.axes import framed
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.histograms import draw_bars, headroom
from mcmc_tui.plots.look import ASCII, BRAILLE, Ink
from mcmc_tui.plots.scale import Scale, plotted
from mcmc_tui.plots.scatters import count_points
from mcmc_tui.plots.steps.beat import Beat, Conditional, Spread
from mcmc_tui.plots.steps.figures import draw_figure, draw_outline, shares_between
from mcmc_tui.plots.steps.grounds import Ground
from mcmc_tui.plots.steps.shading import has_tones, plane_tones, shade
from mcmc_tui.plots.steps.strokes import draw_line, in_cells
from mcmc_tui.runs.stepper import thinned

_WIDENING, _ASCII_WIDENING = " ▏▎▍▌▋▊▉█", " |#"


def draw_plane(canvas: Canvas, width: int, height: int, ground: Ground, beat: Beat) -> None:
    """In the top left `width` x `height` cells of the canvas."""
    top = 0 if height < 12 else 2 if height < 22 else 4
    side = 0 if width < 30 else 4 if width < 64 else 9
    frame = Canvas(width - side, height - top, canvas.look)
    inner = framed(frame, ground.scale(0), ground.scale(1))
    canvas.paste(frame, 0, top)
    area = Area(canvas, inner.left, top, inner.width, inner.height, inner.x, inner.y)
    shade(area, plane_tones(ground.backdrop, area.x, area.y, area.width, area.height))
    if has_tones(canvas.look):  # among a stipple they would be lost, and only fray it
        _draw_draws(area, ground.sample)
    if top:
        _draw_upper_marginal(area.strip(-top, top), ground)
    if side:
        _draw_side_marginal(Area(canvas, frame.width, top, side, area.height, area.x, area.y), ground)
    for figure in beat.figures:
        if isinstance(figure, Conditional):
            _draw_conditional(area, figure)
        elif isinstance(figure, Spread) and figure.is_ring:
            draw_line(area, figure.points, Ink.EXACT, dashed=True)
        elif isinstance(figure, Spread):
            _draw_points(area, figure.points, Ink.PLAIN)
        else:
            draw_figure(area, figure, beat, lambda points: points)


def _draw_draws(area: Area, draws: Floats) -> None:
    """Only so many that the target shows through."""
    most = area.width * area.height // (3 if area.canvas.look.glyphs is BRAILLE else 12)
    _draw_points(area, thinned(draws, most), Ink.SHADE + 1)


def _draw_points(area: Area, points: Floats, ink: int) -> None:
    if area.canvas.look.glyphs is BRAILLE:
        area.draw_dots(count_points(area, points[:, 0], points[:, 1])[1:-1, 1:-1] > 0, ink)
    else:
        area.stamp(area.columns(points[:, 0]), area.rows(points[:, 1]), "·", ink)


def _marginal(scale: Scale, bins: int, ground: Ground, axis: int) -> tuple[Floats, Floats]:
    """The heights of the bars and of the exact marginal, as fractions of the room for them."""
    edges, exact = scale.value_at(np.linspace(0, 1, bins + 1)), ground.backdrop.marginals[axis]
    shares = shares_between(edges, ground.sample[:, axis]) * ground.build_up
    expected = np.diff(exact.cdf(edges)) if exact else np.zeros(bins)
    peak = max(headroom(shares.max()) * bool(shares.any()), 1.25 * expected.max(), 1e-12)
    return shares / peak, expected / peak


def _draw_upper_marginal(area: Area, ground: Ground) -> None:
    columns = 1 + area.width // 50
    bins = -(-area.width // columns)
    scale = Scale(area.x.low, area.x.low + area.x.span * bins * columns / area.width, area.x.log)
    bars, exact = (np.repeat(heights, columns)[: area.width] for heights in _marginal(scale, bins, ground, 0))
    area = area.scaled(Scale(0, 1))
    draw_bars(area, bars, Ink.DRAWS)
    draw_outline(
        area, area.x.value_at((np.arange(0, area.width, columns) + columns / 2) / area.width), exact[::columns]
    )


def _draw_side_marginal(area: Area, ground: Ground) -> None:
    bars, exact = _marginal(area.y, area.height, ground, 1)
    widening = _ASCII_WIDENING if area.canvas.look.glyphs is ASCII else _WIDENING
    steps = len(widening) - 1
    levels = np.ceil(bars[::-1] * area.width * steps).astype(np.intp)
    within = np.clip(levels[:, None] - steps * np.arange(area.width), 0, steps)
    area.put(within > 0, glyph_table(widening)[within], Ink.DRAWS)
    if area.width > 4 and area.canvas.look.glyphs is BRAILLE:
        height, width = area.shape
        reach = np.interp((np.arange(height) + 0.5) / 4, np.arange(area.height) + 0.5, exact[::-1]) * width
        dots = (np.arange(width) == reach.astype(np.intp)[:, None]) & (reach[:, None] > 0.04 * width)
        area.draw_dots(dots, np.where(within > steps // 2, Ink.EXACT_ON_DRAWS, Ink.EXACT))


def _draw_conditional(area: Area, conditional: Conditional) -> None:
    section = conditional.section[np.isfinite(conditional.section[:, :2]).all(axis=1)]
    if len(section) < 3:
        return
    cells = in_cells(area, section[:, :2])
    along = int(np.ptp(cells[:, 1]) * 2 > np.ptp(cells[:, 0]))
    across = (area.y, area.x)[along]
    with np.errstate(all="ignore"):
        # The density is for a unit of the sampler's coordinate, and is wanted for a unit of the axis.
        heights = np.nan_to_num(np.exp(section[:, 2] - section[:, 2].max()) / np.abs(np.gradient(cells[:, along])))
        foot = plotted(section[:, 1 - along], across.log)
        rise = 0.22 * across.span * (1 if np.median(foot) < across.high - 0.22 * across.span else -1)
        crest = section[:, :2].copy()
        crest[:, 1 - along] = across.value_at((foot + rise * heights / heights.max() - across.low) / across.span)
    draw_line(area, section[:, :2], Ink.LABEL, dashed=True)
    draw_line(area, crest, conditional.ink)
