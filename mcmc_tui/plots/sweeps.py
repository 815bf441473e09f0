"""One figure of a sweep against the values that were tried."""

import numpy as np

from mcmc_tui.diagnostics.scan import Scan
from mcmc_tui.marginal import Floats
from mcmc_tui.plots.axes import framed
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.histograms import EXACT_LEGEND
from mcmc_tui.plots.lines import draw_level
from mcmc_tui.plots.look import Ink, series_ink
from mcmc_tui.plots.scale import Scale, covering, finite, is_whole
from mcmc_tui.plots.ticks import brief

_REACH = 3  # how far past the medians a repeat may lie and still be within the axis, in their own spans


def draw_sweep(canvas: Canvas, scan: Scan, figure: str, *, log: bool = False) -> None:
    """`figure` is an attribute of Score. Each repeat is a small mark, and the medians are joined."""
    places, medians = np.arange(len(scan.points)), np.array([point.median(figure) for point in scan.points])
    at = np.repeat(places, [len(point.scores) for point in scan.points])
    values = np.concatenate([point.figures(figure) for point in scan.points])
    exacts = np.array([point.median("exact") if figure == "mean" else np.nan for point in scan.points])
    anchors = [*medians, *exacts] if figure == "mean" else [*medians, 0.0]
    x = Scale(-0.5, len(places) - 0.5)
    labels, is_named = [point.label for point in scan.points], isinstance(scan.points[0].value, str)
    if is_named:  # a name can be guessed from its start, but not from its neighbours
        labels = [canvas.fitted(label, max((canvas.width - 7) // len(labels) - 1, 2)) for label in labels]
    x_ticks = tuple(zip(x.fraction(places).tolist(), labels, strict=True))
    area = framed(canvas, x, _limits(finite(values), finite(anchors), log), x_ticks=x_ticks, marked=is_named)
    if len(known := finite(exacts)) and np.allclose(known, known[0], rtol=1e-3):
        draw_level(area, known[0], f"exact {brief(known[0])}")
    elif len(known):
        area.draw_dots(area.curve(places, exacts), Ink.EXACT)
        canvas.caption.append(EXACT_LEGEND)
    if not is_named:
        area.draw_dots(area.curve(places, medians), series_ink(0))
    rows = area.rows(values)
    area.stamp(area.columns(at), rows, "○", Ink.LABEL)
    area.stamp(area.columns(at[rows == -1]), 0, "▴", Ink.LABEL)
    area.stamp(area.columns(at[rows == area.height]), area.height - 1, "▾", Ink.LABEL)
    area.stamp(area.columns(places), area.rows(medians), "●", series_ink(0))
    canvas.caption += [("● median", series_ink(0)), ("○ each run", Ink.LABEL)]


def _limits(values: Floats, anchors: Floats, log: bool) -> Scale:
    whole = is_whole(values)
    if len(anchors) and (reach := _REACH * np.ptp(anchors)) > 0 and not log:
        bulk = np.quantile(values, [0.15, 0.85]) if len(values) else anchors
        values = np.append(values[(values > anchors.min() - reach) & (values < anchors.max() + reach)], bulk)
    return covering([*values, *anchors, *[1.0] * (whole and not values.any())], log=log, whole=whole)
