"""Rank plots (Vehtari et al. 2021): a histogram for each chain, flat if the chains agree."""

from collections.abc import Sequence

import numpy as np

from mcmc_tui.marginal import Floats
from mcmc_tui.plots.area import Area
from mcmc_tui.plots.axes import UNIT, framed_lanes, most_lanes
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.histograms import draw_bars
from mcmc_tui.plots.look import Ink, series_ink
from mcmc_tui.plots.scale import Scale

_ENDS = ((0.0, "lowest"), (0.5, "median"), (1.0, "highest"))
_BARS = 20


def rank_lanes(canvas: Canvas, chains: Sequence[int]) -> list[Area]:
    """A lane for as many chains as fit. An even share reaches halfway up."""
    shown = chains[: most_lanes(canvas)]
    if len(shown) < len(chains):
        canvas.caption.append((f"{len(shown)} of {len(chains):,} chains", Ink.LABEL))
    return framed_lanes(canvas, UNIT, None, shown, x_ticks=_ENDS)


def bar_count(lane: Area) -> int:
    return lane.width // max(1, round(lane.width / _BARS))


def draw_ranks(lane: Area, chain: int, shares: Floats) -> None:
    """`shares` are relative to an even one."""
    lane = lane.scaled(Scale(0.0, 2.0))
    heights = shares[np.arange(lane.width) * len(shares) // lane.width]
    draw_bars(lane, heights, series_ink(chain))
    lane.stamp(np.flatnonzero(heights > 2), 0, "▴", series_ink(chain))
