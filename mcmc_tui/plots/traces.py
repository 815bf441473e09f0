"""The trace plot: each chain's value against its row, with no spike or divergence lost to thinning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import DIVERGENCE, Area
from mcmc_tui.plots.axes import chain_legend, framed, framed_lanes, lanes_fit, tag_of
from mcmc_tui.plots.canvas import Canvas, Ints
from mcmc_tui.plots.digests import Envelope
from mcmc_tui.plots.look import Ink, series_ink
from mcmc_tui.plots.scale import Scale


@dataclass(frozen=True)
class Strand:
    """One chain of a trace plot. Its row `origin` lies at 1 on the x axis, and earlier rows are left out."""

    chain: int
    envelope: Envelope
    warmup: int
    origin: int
    divergent: Ints  # rows, in order
    cursor: int | None = None  # a row to point at

    def edges(self, x: Scale, count: int) -> Floats:
        """The rows, not always whole, that part the x axis into `count` equal slots."""
        return np.maximum(np.linspace(x.low, x.high, count + 1) - 1, 0) + self.origin


def draw_traces(canvas: Canvas, strands: Sequence[Strand], x: Scale, y: Scale, *, lanes: bool = True) -> None:
    chains = [strand.chain for strand in strands]
    if lanes and len(strands) > 1 and lanes_fit(canvas, len(strands), 3):
        areas = framed_lanes(canvas, x, y, chains)
        for area, strand in zip(areas, strands, strict=True):
            _draw_lines(area, [strand])
    else:
        areas = [framed(canvas, x, y, marked=True)] * len(strands)
        _draw_lines(areas[0], strands)
        canvas.caption += chain_legend(chains)
    ruled = len(areas) > 1 and areas[0].top + areas[0].height < areas[1].top
    if ruled:
        for area, strand in zip(areas, strands, strict=True):
            area.mark_divergences(_divergences(area, [strand]))
    else:
        areas[-1].mark_divergences(_divergences(areas[-1], strands))
    for area, strand in zip(areas, strands, strict=True):
        if strand.cursor is not None:
            position = strand.cursor - strand.origin + 1
            area.upright(position, "│", Ink.STRONG)
            (area if ruled else areas[-1]).stamp_below(area.columns(position), DIVERGENCE, Ink.CURSOR)


def _draw_lines(area: Area, strands: Sequence[Strand]) -> None:
    extents = [strand.envelope.between(strand.edges(area.x, area.shape[1])) for strand in strands]
    inks = [_inks(area, strand) for strand in strands]
    if warmup := max(strand.warmup - strand.origin for strand in strands):
        area.upright(warmup + 0.5, "┊", Ink.LABEL)
    area.draw_shared([area.spans(*extent) for extent in extents], inks, [tag_of(strand.chain) for strand in strands])
    for extent, ink in zip(extents, inks, strict=True):
        area.mark_beyond(*extent, ink)


def _inks(area: Area, strand: Strand) -> Ints:
    in_warmup = strand.edges(area.x, area.width)[1:] <= strand.warmup
    return np.where(in_warmup, series_ink(strand.chain, faded=True), series_ink(strand.chain))


def _divergences(area: Area, strands: Sequence[Strand]) -> Ints:
    """How many there are in each column."""
    x, total = area.x, np.zeros(area.width, np.intp)
    edges = np.ceil(np.linspace(x.low, x.high, area.width + 1)).astype(np.intp)
    edges[-1] += 1  # the last column takes in its far edge
    for strand in strands:
        total += np.diff(strand.divergent.searchsorted(edges + strand.origin - 1))
    return total
