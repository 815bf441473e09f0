"""Dialogs to read: the keys, and how to read a pane."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from mcmc_tui.ui.dialogs.dialog import Dialog, plain

_TWO_COLUMNS_FROM = 150


class Reading(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,h,question_mark,enter", "dismiss")]

    def __init__(self, heading: str, text: str, keys: str = "esc close") -> None:
        super().__init__(heading, keys)
        self._text = text

    def body(self) -> ComposeResult:
        yield VerticalScroll(Static(plain(self._text)))


class Help(Reading):
    def __init__(self, groups: Mapping[str, Sequence[tuple[str, str]]]) -> None:
        super().__init__("Keys", "", "up/down scroll · esc close")
        width = max(len(keys) for rows in groups.values() for keys, _ in rows)
        self._sections = [
            Content("\n").join([plain(title, "bold"), *(_row(keys.rjust(width), words) for keys, words in rows)])
            for title, rows in groups.items()
        ]

    def body(self) -> ComposeResult:
        count = 2 if self.app.size.width >= _TWO_COLUMNS_FROM else 1
        self.set_class(count > 1, "-wide")
        columns: list[list[Content]] = [[] for _ in range(count)]
        for section in self._sections:
            min(columns, key=lambda column: sum(part.plain.count("\n") + 2 for part in column)).append(section)
        texts = [Static(Content("\n\n").join(column)) for column in columns]
        yield VerticalScroll(Horizontal(*texts, classes="columns"))


def _row(keys: str, words: str) -> Content:
    return Content.assemble((keys, "$primary"), "  ", words)
