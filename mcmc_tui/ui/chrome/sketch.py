"""Sketch: a few lines of text that redraw only when they change, and may be clicked."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from textual import events

from mcmc_tui.plots.canvas import Canvas
from mcmc_tui.plots.look import Ink
from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.scene import Scene

ACCENT = Ink.SERIES


class Piece(NamedTuple):
    text: str
    ink: int = Ink.PLAIN
    key: str = ""  # that a click on it presses


Line = Sequence[Piece]


def width_of(line: Iterable[Piece]) -> int:
    return sum(cell_len(piece.text) for piece in line)


def spread(left: Line, right: Line, width: int) -> Line:
    """One part at each end of the line."""
    return [*left, Piece(" " * max(1, width - width_of(left) - width_of(right))), *right]


def hint(key: str, words: str, pressed: str = "") -> Line:
    return [Piece(key, ACCENT, pressed or key), Piece(f" {words}", Ink.LABEL, pressed or key), Piece("  ")]


class Sketch(Pane, can_focus=False):
    """Subclasses give `lines`."""

    ALLOW_MAXIMIZE = False
    _lines: Sequence[Line] = ()

    def lines(self, scene: Scene, width: int, height: int) -> Sequence[Line]:
        raise NotImplementedError

    def is_quick(self, scene: Scene) -> bool:
        return True

    def question(self, scene: Scene) -> Hashable:
        self._lines = tuple(map(tuple, self.lines(scene, *self.size)))
        return self._lines

    def version(self, scene: Scene) -> Hashable:
        return None

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        canvas = Canvas(width, height, scene.look)
        for row, line in enumerate(self._lines):
            canvas.write_phrases(0, row, [(piece.text, piece.ink) for piece in line], gap=0)
        return canvas

    def shortened(self, text: str, room: int) -> str:
        return Canvas(0, 0, self.scene.look).fitted(text, room)

    def on_click(self, click: events.Click) -> None:
        if (at := click.get_content_offset(self)) is not None and at.y < len(self._lines):
            line = self._lines[at.y]
            under = next((piece for end, piece in enumerate(line, 1) if width_of(line[:end]) > at.x), None)
            self.clicked(at.y, under.key if under else "")

    def clicked(self, row: int, key: str) -> None:
        if key:
            self.app.simulate_key(key)
