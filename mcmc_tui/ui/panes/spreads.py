"""How each diagnostic is spread over the parameters."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from mcmc_tui.diagnostics import Summary
from mcmc_tui.diagnostics.summary import RHAT_LIMIT
from mcmc_tui.marginal import Floats
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.histograms import Bins, draw_histogram
from mcmc_tui.plots.look import Ink
from mcmc_tui.plots.scale import robust
from mcmc_tui.ui.panes.reading import NothingToDraw
from mcmc_tui.ui.panes.summary import SummaryPane, summary_of
from mcmc_tui.ui.scene import Scene


class SpreadPane(SummaryPane):
    follows = ("parameter",)
    LOW_IS_BAD: ClassVar[bool] = False
    START: ClassVar[float] = 0.0  # of the axis

    def figures(self, summary: Summary) -> tuple[Floats, float]:
        """A figure for each parameter, and its limit."""
        raise NotImplementedError

    def wanted_height(self, scene: Scene, room: int) -> int:
        return 13

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, (figures, limit) = Canvas(width, height, scene.look), self.figures(summary_of(scene))
        known = figures[~np.isnan(figures)]
        if not len(known):
            raise NothingToDraw(f"No parameter has {self.label} yet.")
        needed = [self.START, limit + (limit - self.START) / 2]
        scale = self.memo.steady("x", None, lambda earlier: robust(known, needed=needed, earlier=earlier))
        bins = Bins.fitting(replace(scale, whole=False), width, len(known))
        bad = known < limit if self.LOW_IS_BAD else known > limit
        counts = bins.counts(known)
        inks = np.where(bins.by_column((2 * bins.counts(known[bad]) >= counts)[1:-1]) > 0, Ink.PROBLEM, Ink.DRAWS)
        area = draw_histogram(canvas, bins, counts, inks=inks, marks=np.zeros(0))
        area.upright(limit, "┊", Ink.LABEL)
        side = "under" if self.LOW_IS_BAD else "over"
        canvas.caption.append((f"{bad.sum():,} {side} {limit:.3g}", Ink.PROBLEM if bad.any() else Ink.LABEL))
        if scene.parameter in scene.trace.columns:
            area.stamp_below(area.columns(figures[scene.trace.columns[scene.parameter]]), "▲", Ink.EXACT)
            canvas.caption.append((f"▲ {scene.parameter}", Ink.EXACT))
        return canvas


class RhatSpreadPane(SpreadPane):
    label = "R-hat"
    help = (
        "A histogram of R-hat over all parameters. All should lie left of the dotted line, 1.01. Among thousands of "
        "parameters a few cross it by chance, which the findings allow for; a long tail to the right does not come by "
        "chance."
    )
    START = 1.0

    def figures(self, summary: Summary) -> tuple[Floats, float]:
        if summary.dependent_chains:
            raise NothingToDraw("R-hat needs independent chains, and the walkers of an ensemble are not.")
        return summary.rhat, RHAT_LIMIT


class EssSpreadPane(SpreadPane):
    label = "ESS / draws"
    help = (
        "A histogram, over all parameters, of bulk ESS as a share of the draws: what one draw is worth. At 1 the draws "
        "are as good as independent, and NUTS can do better still. Left of the dotted line, ESS is too low to trust."
    )
    LOW_IS_BAD = True

    def figures(self, summary: Summary) -> tuple[Floats, float]:
        return summary.ess_bulk / summary.size, summary.ess_wanted / summary.size


class McseSpreadPane(SpreadPane):
    label = "MCSE / sd"
    help = (
        "A histogram, over all parameters, of the Monte Carlo error of the mean as a share of the posterior's own "
        "spread. Right of the dotted line, the noise of sampling is large enough to matter: take more draws."
    )

    def figures(self, summary: Summary) -> tuple[Floats, float]:
        return summary.mcse_mean / summary.sd, summary.ess_wanted**-0.5
