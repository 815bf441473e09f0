"""Entry: one line to type in. It calls back at once, as a message could be overtaken by the next key."""

from collections.abc import Callable

from textual.widgets import Input

from mcmc_tui.text import printable


class Entry(Input):
    def __init__(
        self,
        submitted: Callable[[], object],
        changed: Callable[[str], object] = lambda _: None,
        *,
        value: str = "",
        placeholder: str = "",
    ) -> None:
        self._submitted, self._changed = submitted, changed
        super().__init__(printable(value), placeholder, select_on_focus=False, compact=True)
        self.cursor_blink = False  # an idle app draws nothing

    def open(self) -> None:
        """Take the focus, with the text ready to be typed over."""
        self.screen.set_focus(self, scroll_visible=False)
        self.select_all()

    def take(self, character: str) -> None:
        self.replace(character, *self.selection)

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(printable(text), start, end)

    def watch_value(self, value: str) -> None:
        if self.is_mounted:
            self._changed(value)

    async def action_submit(self) -> None:
        self._submitted()
