"""Pairs: where in the space the draws and the divergences lie."""

from itertools import combinations
from typing import ClassVar

from textual.binding import Binding, BindingType

from mcmc_tui.ui.panes.messages import Chosen
from mcmc_tui.ui.panes.pairs import GridPane, ParallelPane
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.scatter import ScatterPane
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

    def show_pair(self) -> None:
        self.reveal(self._pair)

    def action_step_pair(self, direction: int) -> None:
        if pairs := list(combinations(self._grid.names(self.scene), 2)):
            chosen = {self.scene.parameter, self.scene.partner}
            at = next((place for place, pair in enumerate(pairs) if set(pair) == chosen), -1)
            x, y = pairs[(at + direction) % len(pairs)]
            self.post_message(Chosen(y, x))
