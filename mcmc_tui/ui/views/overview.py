"""Overview: the run at a glance."""

from typing import ClassVar

from textual.binding import BindingType

from mcmc_tui.ui.panes.chains import ChainsPane
from mcmc_tui.ui.panes.histogram import HistogramPane
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.scatter import ScatterPane
from mcmc_tui.ui.panes.traces import TracePane
from mcmc_tui.ui.views.stepping import BY_CHAIN, TraceView
from mcmc_tui.ui.views.view import Rows


class Overview(TraceView):
    slug = "overview"
    label = "Overview"
    hint: ClassVar[list[tuple[str, str]]] = [("i/o", "zoom"), ("d", "divergence")]
    BINDINGS: ClassVar[list[BindingType]] = [BY_CHAIN]

    def make_panes(self) -> list[Pane]:
        return [TracePane(), HistogramPane(), ScatterPane(), ChainsPane()]

    def pages(self) -> dict[str, Rows]:
        trace, histogram, scatter, chains = self.panes
        return {"Draws": [[trace], [histogram, scatter]], "Chains": [[trace], [chains]]}

    def rows(self) -> Rows:
        trace, histogram, scatter, chains = self.panes
        return [[trace], [histogram, scatter], [chains]]
