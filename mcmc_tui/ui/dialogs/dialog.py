"""Dialog: a titled box in the middle of the screen, which escape closes."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from mcmc_tui.text import printable


def plain(text: str, style: str = "") -> Content:
    """Text that is shown as it is, whatever it holds."""
    return Content.styled(printable(text, lines=True), style) if style else Content(printable(text, lines=True))


class Dialog[Answer](ModalScreen[Answer | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Close the dialog")]

    def __init__(self, heading: str, keys: str = "esc close") -> None:
        super().__init__(classes="dialog")
        self._heading = heading
        self._keys = keys

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title, box.border_subtitle = plain(self._heading), plain(self._keys)
            yield from self.body()

    def answer(self, answer: Answer) -> None:
        if self.is_active:  # keys typed ahead may answer twice
            self.dismiss(answer)
