"""The row of tabs above the view."""

from collections.abc import Sequence

from mcmc_tui.plots.look import Ink
from mcmc_tui.ui.catalogue import TABS
from mcmc_tui.ui.chrome.sketch import ACCENT, Line, Piece, Sketch, width_of
from mcmc_tui.ui.scene import Scene


class Tabs(Sketch):
    current = ""

    def lines(self, scene: Scene, width: int, height: int) -> Sequence[Line]:
        """The roomiest that fits. At the least, only the current tab is named."""
        roomy, tight, least = self._tabs(" ", True), self._tabs("", True), self._tabs("", False)
        return [next((tabs for tabs in (roomy, tight) if width_of(tabs) <= width), least)]

    def _tabs(self, gap: str, named: bool) -> Line:
        pieces, lead = [], " "
        for number, (slug, view) in enumerate(TABS.items(), 1):
            key = str(number)
            if slug == self.current:
                pieces.append(Piece(f" {key} {view.label} ", Ink.CURSOR, key))
                lead = gap
            else:
                pieces += [Piece(lead + key, ACCENT, key), Piece(f" {view.label}" * named + gap, Ink.LABEL, key)]
                lead = " "
        return pieces
