"""Dialogs that ask for a few words, or for a yes."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from mcmc_tui.errors import InputError
from mcmc_tui.ui.dialogs.dialog import Dialog, plain
from mcmc_tui.ui.dialogs.entry import Entry


class Prompt(Dialog[list[str]]):
    """`check` gets the answers in order. If it raises InputError, the dialog says why and stays open."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down,tab", "move(1)"), Binding("up,shift+tab", "move(-1)")]

    def __init__(self, heading: str, about: str, asked: Mapping[str, str], check: Callable[..., object]) -> None:
        super().__init__(heading, "tab next · " * (len(asked) > 1) + "enter accept · esc cancel")
        self._about = about
        self._entries = {label: Entry(self._submit, value=value) for label, value in asked.items()}
        self._check = check
        self._fault = Static(classes="fault")

    def body(self) -> ComposeResult:
        yield Static(plain(self._about), classes="lead")
        for label, entry in self._entries.items():
            yield Horizontal(Static(label, classes="label"), entry, classes="asked")
        yield self._fault

    def on_mount(self) -> None:
        next(iter(self._entries.values())).open()

    def action_move(self, step: int) -> None:
        entries = list(self._entries.values())
        place = next((place for place, entry in enumerate(entries) if entry is self.focused), 0)
        entries[(place + step) % len(entries)].open()

    def _submit(self) -> None:
        answers = [entry.value.strip() for entry in self._entries.values()]
        try:
            self._check(*answers)
        except InputError as error:
            self._fault.update(plain(f"✗ {error}"))
        else:
            self.answer(answers)


class Confirm(Dialog[bool]):
    """Only `y` agrees, so that an enter typed ahead cannot."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree", "Agree"), Binding("n", "dismiss", "Decline")]

    def __init__(self, heading: str, question: str) -> None:
        super().__init__(heading, "")
        self._question = question

    def body(self) -> ComposeResult:
        yield Static(plain(self._question), classes="lead")
        yield Static("[@click=screen.agree][b]y[/b] yes[/]    [@click=screen.dismiss][b]n[/b] no[/]", classes="answers")

    def action_agree(self) -> None:
        self.answer(True)
