"""Dialogs to read: the keys, and how to read a pane."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from mcmc_tui.ui.dialogs.dialog import Dialog, plain


class Reading(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,h,question_mark,enter", "dismiss")]

    def __init__(self, heading: str, text: str | Content) -> None:
        super().__init__(heading)
        self._text = plain(text) if isinstance(text, str) else text

    def body(self) -> ComposeResult:
        yield VerticalScroll(Static(self._text))


class Help(Reading):
    def __init__(self, groups: Mapping[str, Sequence[tuple[str, str]]]) -> None:
        width = max(len(keys) for rows in groups.values() for keys, _ in rows)
        sections = [
            Content("\n").join([plain(title, "bold"), *(_row(keys.rjust(width), words) for keys, words in rows)])
            for title, rows in groups.items()
        ]
        super().__init__("Keys", Content("\n\n").join(sections))
        self._keys = "up/down scroll · esc close"


def _row(keys: str, words: str) -> Content:
    return Content.assemble((keys, "$primary"), "  ", words)
