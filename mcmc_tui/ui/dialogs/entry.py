"""Entry: one line to type in."""

from textual.widgets import Input

from mcmc_tui.text import printable


class Entry(Input):
    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(printable(value), placeholder, compact=True)
        self.cursor_blink = False  # an idle app draws nothing

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(printable(text), start, end)
