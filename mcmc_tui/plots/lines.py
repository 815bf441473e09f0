"""Lines for several chains or runs: plain ones, densities, and running estimates with their error."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from mcmc_tui.diagnostics.series import Running
from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.plots.area import Area, glyph_table
from mcmc_tui.plots.axes import framed, tag_of
from mcmc_tui.plots.canvas import Canvas, Ints
from mcmc_tui.plots.histograms import EXACT_LEGEND, Bins, bar_shares, exact_dots, headroom
from mcmc_tui.plots.look import ASCII, Ink, series_ink
from mcmc_tui.plots.scale import Scale, covering
from mcmc_tui.plots.ticks import brief

_SETTLING = 0.05  # the share of a running estimate that may lie beyond the axis


def draw_lines(area: Area, lines: Mapping[int, tuple[ArrayLike, ArrayLike]]) -> None:
    """The x and y of each chain or run, by its index."""
    layers = [area.graph(x, y) for x, y in lines.values()]
    area.draw_shared(layers, [series_ink(index) for index in lines], [tag_of(index) for index in lines])


def draw_level(area: Area, value: float, name: str, ink: int = Ink.EXACT) -> None:
    """A dashed line to hold the others against."""
    if 0 <= area.y.fraction(value) <= 1:
        area.draw_dots(area.level(value), ink)
        area.canvas.caption += [(f"╌ {name}", ink)] if name else []


def draw_densities(
    canvas: Canvas, bins: Bins, counts: Mapping[int, Ints], exact: Marginal | None, tags: str = ""
) -> Area:
    """The outline of a histogram for each chain or run, smoothed unless the values are whole."""
    shares = {index: _outline(count, bins.axis.whole) for index, count in counts.items() if count.any()}
    peaks = sorted(float(share.max()) for share in shares.values()) or [0.0]
    expected = np.diff(exact.cdf(bins.edges)).max() if exact else 0.0
    # One stuck chain is a spike, which must not flatten the rest.
    top = headroom(max(min(peaks[-1], 2.5 * peaks[(len(peaks) - 1) // 2]), expected))
    area = framed(canvas, bins.axis).scaled(Scale(0.0, top))
    centres, faint = bins.centres, 0 if bins.axis.whole else top / 500
    layers = [area.graph(centres, np.where(share >= faint, share, np.nan)) for share in shares.values()]
    inks, marks = [series_ink(index) for index in shares], list(tags or map(tag_of, shares))
    if exact:
        layers.append(exact_dots(area, bins, exact))
        inks.append(Ink.EXACT)
        marks.append("*")
        canvas.caption.append(EXACT_LEGEND)
    area.draw_shared(layers, inks, marks)
    return area


def _outline(counts: Ints, whole: bool) -> Floats:
    shares = bar_shares(counts)
    if whole or not shares.any():
        return shares
    places = np.arange(len(shares))
    first, third = np.searchsorted(np.cumsum(shares) / shares.sum(), [0.25, 0.75])
    # Silverman's rule, but never so wide as to blur separate modes into one.
    bandwidth = max(min(0.75 * (third - first) * counts.sum() ** -0.2, len(shares) / 40), 0.5)
    weights = np.exp(-0.5 * ((places[:, None] - places) / bandwidth) ** 2)
    return weights @ shares / weights.sum(axis=1)


def draw_running(canvas: Canvas, series: Mapping[int, Running], exact: float, *, log: bool = False) -> Area:
    """One series alone gets a band of two MCSE each way."""
    alone = len(series) == 1
    margins = {index: np.nan_to_num(2 * running.mcse * alone) for index, running in series.items()}
    reach = [np.array([exact])]
    for running, margin in zip(series.values(), margins.values(), strict=True):
        settled = running.draws >= _SETTLING * running.draws[-1]
        late_margin = np.minimum(margin, 1.5 * margin[-1])  # the wide start of the band would flatten the line
        reach += [(running.estimate + side * late_margin)[settled] for side in (-1, 1)]
    x = Scale(0, max(running.draws[-1] for running in series.values()), whole=True)
    area = framed(canvas, x, covering(np.concatenate(reach), log=log))
    draw_level(area, exact, f"exact {brief(exact)}")
    draw_lines(area, {index: (running.draws, running.estimate) for index, running in series.items()})
    if alone:
        [(index, running)] = series.items()
        _draw_band(area, running.draws, running.estimate - margins[index], running.estimate + margins[index])
    return area


def _draw_band(area: Area, x: Ints, lows: Floats, highs: Floats) -> None:
    """Behind the lines that are there: a tint or, without colours and blocks, its two edges."""
    look, blank = area.canvas.look, area.cells == " "
    if look.glyphs is ASCII or not look.palette.coloured:
        area.put(blank & (area.patterns(area.graph(x, lows) | area.graph(x, highs)) > 0), look.text("·"), Ink.BAND)
        return
    at = area.x.value_at((np.arange(area.width) + 0.5) / area.width)
    bottom, top = (area.y.fraction(np.interp(at, x, edge)) for edge in (lows, highs))
    middles = 1 - (np.arange(2 * area.height)[:, None] + 0.5) / (2 * area.height)
    within = (middles >= bottom) & (middles <= top)
    halves = within[::2] + 2 * within[1::2]
    washed = np.where(area.inks == Ink.EXACT, Ink.EXACT_ON_WASH, area.inks + (Ink.SERIES_ON_WASH - Ink.SERIES))
    area.put(~blank & (halves > 0), area.cells, washed)
    area.put(blank & (halves == 3), " ", Ink.EXACT_ON_WASH)
    area.put(blank & (halves % 3 > 0), glyph_table(" ▀▄ ")[halves], Ink.WASH)
