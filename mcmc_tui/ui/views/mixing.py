"""Mixing: whether the chains agree, and what their draws are worth."""

from mcmc_tui.ui.panes.mixing import AutocorrelationPane, DensityPane, EssPane, RankPane
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.running import RunningMeanPane, RunningVariancePane
from mcmc_tui.ui.views.view import Rows, View


class MixingView(View):
    slug = "mixing"
    label = "Mixing"

    def make_panes(self) -> list[Pane]:
        return [RankPane(), DensityPane(), AutocorrelationPane(), EssPane(), RunningMeanPane(), RunningVariancePane()]

    def pages(self) -> dict[str, Rows]:
        ranks, densities, autocorrelation, ess, mean, variance = self.panes
        return {
            "Agreement": [[ranks, densities]],
            "Efficiency": [[autocorrelation, ess]],
            "Running estimates": [[mean], [variance]],
        }

    def rows(self) -> Rows:
        return [self.panes[:2], self.panes[2:4], self.panes[4:]]
