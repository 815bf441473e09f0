"""The histogram of the chosen parameter."""

import numpy as np

from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.digests import Tally
from mcmc_tui.plots.histograms import Bins, draw_histogram
from mcmc_tui.plots.look import Ink
from mcmc_tui.ui.panes.pane import ParameterPane
from mcmc_tui.ui.panes.reading import parameter
from mcmc_tui.ui.scene import Scene


class HistogramPane(ParameterPane):
    label = "Histogram"
    help = (
        "The draws of all chains that are shown, after warmup. Where the mathematics gives the exact distribution, it "
        "is drawn over the bars, and a sampler that works settles onto it. A part of the curve with no bars under it "
        "is a region that the chains miss, which no number of draws may mend. Crosses on the axis mark the values of "
        "divergent draws, and a count in a top corner the draws beyond the axis. An arrow tops a bar too tall to show."
    )
    is_live, period = True, 0.12

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, quantity = Canvas(width, height, scene.look), parameter(scene)
        divergent = quantity.at(self.memo.divergent(scene))
        scale = self.memo.steady("x", quantity.name, quantity.limits_with_exact)
        bins = Bins.fitting(scale, width, quantity.size)
        counts = quantity.counts(bins, self.memo.keep("counts", None, Tally))
        ink = Ink.WARMUP if quantity.in_warmup else Ink.DRAWS
        draw_histogram(canvas, bins, np.sum(counts, axis=0), exact=quantity.exact, marks=divergent, inks=ink)
        canvas.caption += quantity.remarks()
        return canvas
