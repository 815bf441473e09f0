"""Pairs: where in the space the draws and the divergences lie."""

from dataclasses import replace
from itertools import combinations
from typing import ClassVar

from textual.binding import Binding, BindingType

from mcmc_tui.plots.grid import MOST_VARIABLES
from mcmc_tui.ui.panes.messages import Chosen
from mcmc_tui.ui.panes.pairs import GridPane, ParallelPane, selection, suspects
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.scatter import ScatterPane
from mcmc_tui.ui.scene import Controls, Scene
from mcmc_tui.ui.views.stepping import BY_CHAIN, DivergenceView
from mcmc_tui.ui.views.view import Rows


class PairsView(DivergenceView):
    slug = "pairs"
    label = "Pairs"
    hint: ClassVar[list[tuple[str, str]]] = [("m", "failure points"), ("d", "divergence")]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step_pair(1)", "Choose the next pair of the grid", show=False),
        Binding("left", "step_pair(-1)", "Choose the pair before", show=False),
        Binding("m", "toggle_control('failures')", "Mark flagged draws, or where the integrator failed", show=False),
        BY_CHAIN,
    ]
    UNFOLDED_FROM = (100, 32)

    def make_panes(self) -> list[Pane]:
        self._pair, self._grid, self._parallel = ScatterPane(), GridPane(), ParallelPane()
        return [self._pair, self._grid, self._parallel]

    def pages(self) -> dict[str, Rows]:
        return {"Pair": [[self._pair]], "Grid": [[self._grid]], "Parallel": [[self._parallel]]}

    def rows(self) -> Rows:
        return [[self._pair, self._grid], [self._parallel]]

    def controls_for(self, scene: Scene) -> Controls:
        """The grid stays the same while the chosen pair moves within it."""
        controls, earlier = super().controls_for(scene), self.scene
        chosen = {scene.parameter, scene.partner} & scene.trace.columns.keys()
        same = (scene.search, suspects(scene)[:2]) == (earlier.search, suspects(earlier)[:2])
        if same and not self.is_new_run(scene) and chosen <= set(self._grid.names(controls)):
            return controls
        # With the chosen pair last, the grid has it the same way up as the large plot.
        return replace(controls, grid=tuple(reversed(selection(scene, MOST_VARIABLES))))

    def show_pair(self) -> None:
        self.reveal(self._pair)

    def action_step_pair(self, direction: int) -> None:
        if pairs := list(combinations(self._grid.names(self.scene.controls), 2)):
            chosen = {self.scene.parameter, self.scene.partner}
            at = next((place for place, pair in enumerate(pairs) if set(pair) == chosen), -1)
            x, y = pairs[(at + direction) % len(pairs)]
            self.post_message(Chosen(y, x))
