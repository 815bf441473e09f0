"""Sweep: what one setting does."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.sweep import BiasPane, DivergencesPane, EfficiencyPane, StepsPane, VerdictPane
from mcmc_tui.ui.views.view import Rows, View


class SweepView(View):
    slug = "sweep"
    label = "Sweep"
    hint: ClassVar[list[tuple[str, str]]] = [("S", "sweep")]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "toggle_control('by_time')", "Plot ESS a second, or ESS an evaluation", show=False)
    ]
    UNFOLDED_FROM = (76, 34)

    def make_panes(self) -> list[Pane]:
        return [VerdictPane(), StepsPane(), DivergencesPane(), EfficiencyPane(), BiasPane()]

    def pages(self) -> dict[str, Rows]:
        verdict, steps, divergences, efficiency, bias = self.panes
        plots = {"Plots": [[steps, divergences], [efficiency, bias]]} if self.scene.sweep else {}
        return {"Verdict": [[verdict]]} | plots
