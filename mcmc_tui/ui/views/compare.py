"""Compare: whether a change helped."""

from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding, BindingType

from mcmc_tui.ui.panes.compare import MOST_RUNS, HistogramsPane, RunningMeansPane, ScattersPane, compared
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.scores import ScoresPane
from mcmc_tui.ui.scene import Controls, Scene
from mcmc_tui.ui.views.view import Rows, View


class CompareView(View):
    slug = "compare"
    label = "Compare"
    hint: ClassVar[list[tuple[str, str]]] = [("m", "side by side")]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "toggle_control('side_by_side')", "Overlay the runs, or set them side by side", show=False),
        Binding("left", "pick(1)", "Pick an earlier run", show=False),
        Binding("right", "pick(-1)", "Pick a later run", show=False),
        Binding("u", "toggle_run", "Add the picked run to the plots, or take it out", show=False),
    ]

    def make_panes(self) -> list[Pane]:
        return [ScoresPane(), HistogramsPane(), ScattersPane(), RunningMeansPane()]

    def pages(self) -> dict[str, Rows]:
        table, histograms, scatters, means = self.panes
        return {"Runs": [[table], [histograms]], "Pairs": [[scatters]], "Running means": [[means]]}

    def rows(self) -> Rows:
        table, histograms, scatters, means = self.panes
        return [[table], [histograms, scatters], [means]]

    def controls_for(self, scene: Scene) -> Controls:
        controls = super().controls_for(scene)
        return controls if scene.kept == self.scene.kept else replace(controls, runs=(), run_cursor=0)

    def action_pick(self, back: int) -> None:
        self.adjust(run_cursor=(self.scene.controls.run_cursor + back) % len(self.scene.runs))

    def action_toggle_run(self) -> None:
        runs = set(compared(self.scene)) ^ {len(self.scene.kept) - self.scene.controls.run_cursor}
        if len(runs) > MOST_RUNS:
            self.notify(f"At most {MOST_RUNS} runs fit in a plot: take one out first.")
        elif runs:
            self.adjust(runs=tuple(sorted(runs)))
