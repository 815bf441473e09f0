"""Summary: the estimates, and how far each can be trusted."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.panes.spreads import EssSpreadPane, McseSpreadPane, RhatSpreadPane
from mcmc_tui.ui.panes.summary import ORDERS, TablePane
from mcmc_tui.ui.views.view import Rows, View


class SummaryView(View):
    slug = "summary"
    label = "Summary"
    hint: ClassVar[list[tuple[str, str]]] = [("</>", "sort")]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "Go to the next row", show=False),
        Binding("up,k", "move(-1)", "Go to the row before", show=False),
        Binding("pagedown", "turn(1)", "Go a page down", show=False),
        Binding("pageup", "turn(-1)", "Go a page up", show=False),
        Binding("home", "leap(-1)", "Go to the first row", show=False),
        Binding("end", "leap(1)", "Go to the last row", show=False),
        Binding("greater_than_sign", "sort(1)", "Sort by the next column", show=False),
        Binding("less_than_sign", "sort(-1)", "Sort by the column before", show=False),
        Binding("exclamation_mark", "toggle_control('reverse')", "Reverse the order", show=False),
    ]

    def make_panes(self) -> list[Pane]:
        self._table = TablePane()
        return [self._table, RhatSpreadPane(), EssSpreadPane(), McseSpreadPane()]

    def pages(self) -> dict[str, Rows]:
        return {"Table": [self.panes[:1]], "Spread": [self.panes[1:]]}

    def action_move(self, rows: int) -> None:
        self._table.move(rows)

    def action_turn(self, direction: int) -> None:
        self._table.move(direction * max(self._table.size.height - 2, 1))

    def action_leap(self, direction: int) -> None:
        self._table.move(direction * len(self.scene.trace.names))

    def action_sort(self, direction: int) -> None:
        self.adjust(order=(self.scene.controls.order + direction) % len(ORDERS), reverse=False)
