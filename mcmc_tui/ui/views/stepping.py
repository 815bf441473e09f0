"""Keys that several views share: a cursor over the divergences, and zooming along the iterations."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
from textual.binding import Binding, BindingType

from mcmc_tui.ui.panes.messages import Replay
from mcmc_tui.ui.panes.reading import Memo
from mcmc_tui.ui.panes.traces import full_length
from mcmc_tui.ui.scene import Controls, Scene
from mcmc_tui.ui.views.view import View

_NARROWEST = 20  # rows
BY_CHAIN = Binding("u", "toggle_control('by_chain')", "Colour the pair by chain, or by density", show=False)


class DivergenceView(View):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "step_cursor(1)", "Point at the next divergence", show=False),
        Binding("D", "step_cursor(-1)", "Point at the divergence before", show=False),
        Binding("enter", "replay", "Replay the divergence pointed at", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._memo = Memo()

    def controls_for(self, scene: Scene) -> Controls:
        controls = super().controls_for(scene)
        if controls.cursor and (self.is_new_run(scene) or controls.cursor[0] in scene.hidden):
            return replace(controls, cursor=None)
        return controls

    def action_step_cursor(self, direction: int) -> None:
        scene = self.scene
        self._memo.turn_to(scene.trace)
        chains = len(scene.trace.chains)
        # One number for each divergence, which orders them from left to right on a trace.
        places = [rows * chains + chain for chain, rows in self._memo.divergent(scene).items()]
        order = np.sort(np.concatenate([np.zeros(0, np.intp), *places]))
        if not len(order):
            self.notify("There is no divergence to point at.")
            return
        if scene.controls.cursor:
            chain, row = scene.controls.cursor
            at = order.searchsorted(row * chains + chain) + direction
        else:
            at = order.searchsorted(self.first_row_in_sight() * chains) + min(direction, 0)
        row, chain = divmod(int(order[at % len(order)]), chains)
        self.point_at(chain, row)

    def first_row_in_sight(self) -> int:
        return 0

    def point_at(self, chain: int, row: int) -> None:
        self.adjust(cursor=(chain, row))

    def action_replay(self) -> None:
        if self.scene.controls.cursor:
            self.post_message(Replay(*self.scene.controls.cursor))
        else:
            self.notify("Point at a divergence first, with d.")

    def is_new_run(self, scene: Scene) -> bool:
        return scene.trace.columns is not self.scene.trace.columns


class TraceView(DivergenceView):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "zoom(0.5)", "Zoom in on the traces", show=False),
        Binding("o", "zoom(2)", "Zoom out", show=False),
        Binding("left", "pan(-0.25)", "Pan to earlier iterations", show=False),
        Binding("right", "pan(0.25)", "Pan to later iterations", show=False),
        Binding("0", "whole", "Show the whole run, and drop the cursor", show=False),
        Binding("m", "toggle_control('overlaid')", "Overlay the chains, or give each a lane", show=False),
    ]

    def controls_for(self, scene: Scene) -> Controls:
        controls = super().controls_for(scene)
        if controls.window and (self.is_new_run(scene) or scene.show_warmup != self.scene.show_warmup):
            return replace(controls, window=None)
        return controls

    def action_zoom(self, factor: float) -> None:
        start, stop = self._window
        cursor = self.scene.controls.cursor
        middle = cursor[1] - self._origin if cursor else (start + min(stop, self._rows_drawn)) / 2
        self._frame(middle, (stop - start) * factor)

    def action_pan(self, share: float) -> None:
        start, stop = self._window
        self._frame((start + stop) / 2 + share * (stop - start), stop - start)

    def action_whole(self) -> None:
        self.adjust(window=None, cursor=None)

    def first_row_in_sight(self) -> int:
        return self._window[0] + self._origin

    def point_at(self, chain: int, row: int) -> None:
        super().point_at(chain, row)
        start, stop = self._window
        if not start <= row - self._origin < stop:
            self._frame(row - self._origin, stop - start)

    @property
    def _origin(self) -> int:
        """The row at which the x axis starts."""
        chains = self.scene.trace.chains
        return 0 if self.scene.show_warmup else max((chain.warmup for chain in chains if chain.draws), default=0)

    @property
    def _rows_drawn(self) -> int:
        return max((chain.rows for chain in self.scene.trace.chains), default=0) - self._origin

    @property
    def _window(self) -> tuple[int, int]:
        return self.scene.controls.window or (0, full_length(self.scene))

    def _frame(self, middle: float, length: float) -> None:
        whole, length = full_length(self.scene), max(2 * round(length / 2), _NARROWEST)
        start = min(max(round(middle - length / 2), 0), whole - length)
        self.adjust(window=(start, start + length) if length < whole else None)
