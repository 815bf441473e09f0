"""The list of parameters, with each one's R-hat and ESS."""

from collections.abc import Sequence

from rich.cells import set_cell_size
from textual import events

from mcmc_tui.diagnostics.rounding import ess_text, rhat_text
from mcmc_tui.diagnostics.summary import RHAT_LIMIT
from mcmc_tui.plots.look import Ink
from mcmc_tui.ui.chrome.sketch import ACCENT, Line, Piece, Sketch
from mcmc_tui.ui.panes.messages import Chosen
from mcmc_tui.ui.scene import Scene, matching

_RHAT_WIDTH, _ESS_WIDTH = 6, 8


class ParameterList(Sketch):
    def __init__(self) -> None:
        super().__init__()
        self._top = 0
        self._searched: tuple[list[str], str] = ([], "")
        self._matches: list[str] = []

    def matches(self, scene: Scene) -> list[str]:
        """The names that the search leaves."""
        names = scene.trace.names
        if names is not self._searched[0] or scene.search != self._searched[1]:
            self._searched = names, scene.search
            self._matches = [names[column] for column in matching(names, scene.search)]
        return self._matches

    def neighbour(self, scene: Scene, name: str, step: int) -> str:
        """The name `step` places down the list. A single step goes round from the last to the first."""
        names = self.matches(scene)
        if name not in names:
            return names[0] if names else name
        place = names.index(name) + step
        return names[place % len(names) if abs(step) == 1 else min(max(place, 0), len(names) - 1)]

    def heading(self, scene: Scene) -> str:
        count, total = len(self.matches(scene)), len(scene.trace.names)
        if scene.search:
            return f"{count:,} of {total:,} match {scene.search}"
        return f"Parameters · {total:,}" if total >= self.size.height else "Parameters"

    def lines(self, scene: Scene, width: int, height: int) -> Sequence[Line]:
        names, rows = self.matches(scene), max(1, height - 1)
        cursor = names.index(scene.parameter) if scene.parameter in names else 0
        self._top = max(0, min(max(self._top, cursor - rows + 1), cursor, len(names) - rows))
        headings = f"{'R-hat':>{_RHAT_WIDTH}}{'ESS':>{_ESS_WIDTH}} ".rjust(width)
        return [[Piece(headings, Ink.LABEL)], *(self._row(scene, name, width) for name in names[self._top :][:rows])]

    def clicked(self, row: int, key: str) -> None:
        if key:
            self.post_message(Chosen(key))

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        self.post_message(Chosen(self.neighbour(self.scene, self.scene.parameter, 3)))

    def on_mouse_scroll_up(self, _: events.MouseScrollUp) -> None:
        self.post_message(Chosen(self.neighbour(self.scene, self.scene.parameter, -3)))

    def _row(self, scene: Scene, name: str, width: int) -> Line:
        room = max(1, width - _RHAT_WIDTH - _ESS_WIDTH - 3)
        chosen = name == scene.parameter
        mark = "▸" if chosen else "·" if name == scene.partner else " "
        label = Piece(set_cell_size(self.shortened(name, room), room), Ink.STRONG if chosen else Ink.PLAIN, name)
        return [Piece(f"{mark} ", ACCENT, name), label, *_diagnostics(scene, name)]


def _diagnostics(scene: Scene, name: str) -> Line:
    if not scene.analysis:
        return []
    summary, column = scene.analysis.summary, scene.trace.columns[name]
    rhat, ess = summary.rhat[column], min(summary.ess_bulk[column], summary.ess_tail[column])
    return [
        Piece(rhat_text(rhat).rjust(_RHAT_WIDTH), Ink.PROBLEM if rhat > RHAT_LIMIT else Ink.LABEL, name),
        Piece(_short(ess).rjust(_ESS_WIDTH), Ink.PROBLEM if ess < summary.ess_wanted else Ink.LABEL, name),
    ]


def _short(ess: float) -> str:
    return f"{ess / 1e6:.1f}M" if ess >= 1e6 else ess_text(ess)
