"""Sampler: what the sampler says of its own work."""

from typing import ClassVar

from mcmc_tui.ui.panes.hamiltonian import EnergyPane, TreeDepthPane
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.tuning import AcceptancePane, LogDensityPane, StepSizePane, SwapPane
from mcmc_tui.ui.views.stepping import TraceView
from mcmc_tui.ui.views.view import Rows


class SamplerView(TraceView):
    slug = "sampler"
    label = "Sampler"
    hint: ClassVar[list[tuple[str, str]]] = [("i/o", "zoom")]

    def make_panes(self) -> list[Pane]:
        return [StepSizePane(), AcceptancePane(), SwapPane(), EnergyPane(), TreeDepthPane(), LogDensityPane()]

    def pages(self) -> dict[str, Rows]:
        step, acceptance, swaps, energy, depth, density = self.panes
        trace = self.scene.trace
        tempered = trace.info.sampler == "tempering" or any("swap_rates" in chain.tuning for chain in trace.chains)
        own = {"Swaps": [[swaps]]} if tempered else {"Energy and depth": [[energy, depth]]}
        return {"Step and acceptance": [[step, acceptance]], **own, "Log density": [[density]]}
