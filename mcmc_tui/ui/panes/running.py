"""Estimates as the draws add up."""

import math

from mcmc_tui.diagnostics.rounding import by_mcse
from mcmc_tui.diagnostics.series import Running, running_mean, running_variance
from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.lines import draw_running
from mcmc_tui.plots.look import Ink, series_ink
from mcmc_tui.ui.panes.pane import ParameterPane
from mcmc_tui.ui.panes.reading import Quantity, parameter, undefined
from mcmc_tui.ui.scene import Scene


class RunningMeanPane(ParameterPane):
    label = "Running mean"
    help = (
        "The mean of the first so many draws of each chain, all chains together, in a band of two Monte Carlo standard "
        "errors each way. It should settle, with the exact value, where known, inside the band. A band that closes in "
        "beside the exact value is bias. Sudden jumps and slow recoveries are a chain that sticks from time to time."
    )

    def estimate(self, quantity: Quantity) -> tuple[Running, float]:
        """And its exact value, or NaN."""
        return running_mean(quantity.draws), quantity.exact.mean if quantity.exact else math.nan

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas, quantity = Canvas(width, height, scene.look), parameter(scene)
        running, exact = self.estimate(quantity)
        if not len(running.draws):
            raise undefined(quantity)
        estimate, mcse = running.estimate[-1], running.mcse[-1]
        margin = f" ± {by_mcse(2 * mcse, mcse)}" if mcse > 0 else ""
        canvas.caption.append((f"━ {by_mcse(estimate, mcse)}{margin}", series_ink(0)))
        draw_running(canvas, {0: running}, exact, log=quantity.log)
        canvas.caption += [*quantity.remarks(), ("band: 2 MCSE", Ink.LABEL)]
        return canvas


class RunningVariancePane(RunningMeanPane):
    label = "Running variance"
    help = (
        "The variance of the first so many draws, in a band of two Monte Carlo standard errors each way. It settles "
        "more slowly than the mean, and shows faults that the mean hides: a sampler that misses a tail or the neck of "
        "a funnel gets the spread wrong. Jumps that never stop mean heavy tails, and perhaps no variance at all."
    )

    def estimate(self, quantity: Quantity) -> tuple[Running, float]:
        return running_variance(quantity.draws), quantity.exact.sd**2 if quantity.exact else math.nan
