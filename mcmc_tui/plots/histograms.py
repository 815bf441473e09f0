"""Histograms, with the exact distribution over them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.plots.area import FEW, Area, glyph_table, slots
from mcmc_tui.plots.axes import framed
from mcmc_tui.plots.canvas import Canvas, Ints
from mcmc_tui.plots.look import ASCII, Ink
from mcmc_tui.plots.scale import Scale
from mcmc_tui.plots.sparse import Mask
from mcmc_tui.plots.ticks import Ticks

_PLENTY = 16_000  # draws
EXACT_LEGEND = ("••• exact", Ink.EXACT)


@dataclass(frozen=True)
class Bins:
    """`count` bars, each `columns` wide, from column `margin` of an axis that is `width` columns long."""

    axis: Scale
    width: int
    count: int
    columns: int
    margin: int

    @classmethod
    def fitting(cls, scale: Scale, width: int, draws: int) -> Bins:
        """Bars of equal width on the screen. Each takes in the same number of whole values, if values are whole."""
        low, span = scale.low, scale.span
        if scale.whole:
            values = max(1, math.floor(scale.high) - math.ceil(low) + 1)
            step = -(-values // width)
            count = -(-values // step)
            low, span = math.ceil(low) - 0.5, count * step
            columns = width // count
        else:
            columns = -(-width // (24 if draws < 1000 else 48 if draws < _PLENTY else 160))
            count = width // columns
        margin, unit = (width - count * columns) // 2, span / (count * columns)
        axis = replace(scale, low=low - margin * unit, high=low + (width - margin) * unit)
        return cls(axis, width, count, columns, margin)

    @classmethod
    def fine(cls, scale: Scale, width: int) -> Bins:
        """As narrow as can be, for an outline."""
        return cls.fitting(scale, width, _PLENTY)

    @property
    def edges(self) -> Floats:
        return self.axis.value_at((self.margin + self.columns * np.arange(self.count + 1)) / self.width)

    @property
    def centres(self) -> Floats:
        return self.axis.value_at((self.margin + self.columns * (np.arange(self.count) + 0.5)) / self.width)

    @property
    def ticks(self) -> Ticks | None:
        """One under each bar, if each is a whole value and has room for it."""
        labels = [f"{centre + 0.0:.0f}" for centre in self.centres.round()] if self.axis.whole else []
        if not labels or max(map(len, labels)) >= self.columns:
            return None
        places = (self.middle_columns(np.arange(self.count)) + 0.5) / self.width
        return tuple(zip(places.tolist(), labels, strict=True))

    def middle_columns(self, bars: Ints) -> Ints:
        return self.margin + bars * self.columns + (self.columns - 1 - (self.axis.whole and self.columns >= 3)) // 2

    def counts(self, values: ArrayLike) -> Ints:
        """How many values lie below the bars, in each, and above them. NaN is not counted."""
        fractions = (self.axis.fraction(values) * self.width - self.margin) / (self.count * self.columns)
        # Rounding must not push a value on a limit outside it.
        return np.bincount(slots(fractions.round(12), self.count) + 2, minlength=self.count + 3)[1:]

    def by_column(self, of_bars: ArrayLike) -> Floats:
        """A value for each column, from one for each bar. NaN between bars."""
        bars = np.repeat(np.asarray(of_bars, dtype=float)[:, None], self.columns, axis=1)
        if self.axis.whole and self.columns >= 3:
            bars[:, -1] = np.nan
        columns = np.full(self.width, np.nan)
        columns[self.margin : self.margin + bars.size] = bars.ravel()
        return columns


def bar_shares(counts: Ints) -> Floats:
    """Each bar's share of all that `Bins.counts` counted, the values beyond the bars included."""
    return counts[1:-1] / max(int(counts.sum()), 1)


def draw_histogram(
    canvas: Canvas,
    bins: Bins,
    counts: Ints,
    *,
    exact: Marginal | None = None,
    marks: Floats | None = None,
    inks: ArrayLike = Ink.DRAWS,
    labelled: bool = False,
) -> Area:
    """`counts` are as `Bins.counts` gives them, and heights are shares of them all.

    `marks` are the values of divergent draws. If the bars are to be `labelled`, a row is left free above them.
    """
    shares = bar_shares(counts)
    expected = np.diff(exact.cdf(bins.edges)) if exact else np.zeros(1)
    area = framed(canvas, bins.axis, x_ticks=bins.ticks, marked=marks is not None)
    room = area.height / max(area.height - labelled, 1)
    # The spike of a stuck chain must not flatten the curve.
    peak = np.clip(shares.max(), expected.max(), 1.8 * expected.max() or 1.0)
    area = area.scaled(Scale(0.0, room * headroom(peak)))
    filled = draw_bars(area, bins.by_column(shares), inks)
    if exact:
        _draw_exact(area, exact_dots(area, bins, exact), filled)
    area.stamp(np.flatnonzero(bins.by_column(shares) > area.y.high), 0, "▴", Ink.LABEL)
    if marks is not None:
        columns = area.columns(marks)
        divergent = np.bincount(columns[columns > -2].clip(0, area.width - 1), minlength=area.width)
        area.mark_divergences(divergent / (np.nan_to_num(bins.by_column(counts[1:-1])) + FEW))
    if counts[0]:
        area.write(0, 0, f"◂ {counts[0]:,}", Ink.LABEL)
    if counts[-1]:
        canvas.write_right(canvas.width, 0, f"{counts[-1]:,} ▸", Ink.LABEL)
    return area


def label_bars(area: Area, bins: Bins, heights: Floats, labels: Sequence[str]) -> None:
    """Write over each bar that is wide enough."""
    columns, rows = bins.middle_columns(np.arange(bins.count)).tolist(), area.rows(heights).tolist()
    for column, row, label in zip(columns, rows, labels, strict=True):
        if len(label) < bins.columns:
            area.write(column - (len(label) - 1) // 2, max(row - 1, 0), label, Ink.LABEL)


def headroom(peak: float) -> float:
    """A top for the y axis that moves in steps, so that the bars do not all shift with each draw."""
    return float(1.15 ** math.ceil(math.log(peak * 1.02, 1.15))) if 0 < peak < 1e300 else 1.0


def draw_bars(area: Area, heights: Floats, inks: ArrayLike) -> Mask:
    """A bar in each column, never so short as to vanish. Returns the cells that are more than half full."""
    rising = area.canvas.look.glyphs.rising
    steps = len(rising) - 1
    fractions = np.nan_to_num(area.y.fraction(heights))
    levels = np.maximum(np.round(fractions * area.height * steps), fractions > 0).astype(np.intp)
    within = np.clip(levels - steps * np.arange(area.height)[::-1, None], 0, steps)
    area.put(within > 0, glyph_table(rising)[within], inks)
    return within > steps // 2


def exact_dots(area: Area, bins: Bins, exact: Marginal) -> Mask:
    """The exact share of a bar: a curve or, for whole values, a level over each bar."""
    if exact.discrete or bins.axis.whole:
        levels = np.repeat(bins.by_column(np.diff(exact.cdf(bins.edges))), area.canvas.look.glyphs.across)
        return area.spans(levels, levels)
    x = area.dot_centres()
    with np.errstate(over="ignore"):
        shares = exact.pdf(x) * (x if area.x.log else 1) * area.x.span * bins.columns / bins.width
    return area.graph(x, np.where(shares > 0, shares, np.nan))


def _draw_exact(area: Area, dots: Mask, filled: Mask) -> None:
    """A cell that the curve takes keeps its bar as a background, if that fills most of it."""
    look, patterns = area.canvas.look, area.patterns(dots)
    # Whether a tail has any draws is what matters most, so the lowest bars are never covered.
    patterns[-1] *= (area.cells[-1] == " ") | (area.cells[-1] == look.glyphs.rising[-1])
    inks = np.where(filled, np.where(area.inks == Ink.WARMUP, Ink.EXACT_ON_WARMUP, Ink.EXACT_ON_DRAWS), Ink.EXACT)
    if look.glyphs is ASCII:
        area.put(patterns > 0, "*", Ink.EXACT)
    else:
        area.put(patterns > 0, glyph_table(look.glyphs.dots)[patterns], inks)
    area.canvas.caption.append(EXACT_LEGEND)
