"""The form: target, sampler and settings, a row each. A value that is accepted starts a new run."""

import textwrap
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from mcmc_tui.errors import InputError
from mcmc_tui.plots.look import Ink
from mcmc_tui.settings import Value, shown
from mcmc_tui.ui.chrome.fields import Field, facts_of, fields_of
from mcmc_tui.ui.chrome.footer import Hint
from mcmc_tui.ui.chrome.sketch import ACCENT, Line, Piece, Sketch, spread
from mcmc_tui.ui.scene import Scene
from mcmc_tui.ui.sitting.sitting import Sitting

_HELP_ROWS = 7
_TALL = 44  # rows
_LONGEST_VALUE = 24


class Form(Sketch):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", "Go to the setting above"),
        Binding("down", "move(1)", "Go to the setting below"),
        Binding("left", "nudge(-1)", "Lower the value, or take the choice before, and rerun"),
        Binding("right", "nudge(1)", "Raise the value, or take the next choice, and rerun"),
        Binding("enter", "enter", "Choose from a list, or apply the number typed"),
        Binding("backspace", "erase", "Erase the last character typed"),
        Binding("escape", "leave", "Drop what was typed, or go back to the plots"),
    ]

    def __init__(self, sitting: Sitting, apply: Callable[[str, Value], None], pick: Callable[[Field], None]) -> None:
        super().__init__()
        self._sitting = sitting
        self._apply = apply  # raises InputError
        self._pick = pick
        self._fields: list[Field] = []
        self._made_from: object = None
        self._name = "target"  # of the row under the cursor
        self._typed: str | None = None
        self._fresh = False  # whether the next character replaces what is typed
        self._fault = ""

    @property
    def field(self) -> Field:
        return next((field for field in self._fields if field.name == self._name), self._fields[0])

    @property
    def active(self) -> bool:
        return self.screen.focused is self

    @property
    def _explains(self) -> bool:
        """With room to spare, it says what the target teaches even at rest."""
        return self.active or bool(self._made_from and self.app.size.height >= _TALL)

    def open(self) -> None:
        """It takes the focus only when asked, never as the neighbour of a pane that folds away."""
        self.can_focus = self.display = True
        self.screen.set_focus(self, scroll_visible=False)

    def hints(self) -> list[Hint]:
        if self._typed is not None:
            return [("enter", "apply"), ("esc", "cancel")]
        entry = "choose" if self.field.choices else "type a value"
        return [("up/down", "move"), ("left/right", "change"), ("enter", entry), ("esc", "back")]

    def heading(self, scene: Scene) -> str:
        return "Settings" if self._sitting.job.spec else "This run"

    def show(self, scene: Scene) -> None:
        spec = self._sitting.job.spec
        if not spec or spec is not self._made_from:
            self._fields, self._made_from = fields_of(spec) if spec else facts_of(scene.trace), spec
        if not self.active:
            self._typed, self._fault, self.can_focus = None, "", False
        self.styles.height = len(self._fields) + 2 + _HELP_ROWS * self._explains
        super().show(scene)

    def lines(self, scene: Scene, width: int, height: int) -> Sequence[Line]:
        if not self._fields:
            return []
        rows = [self._row(field, width) for field in self._fields]
        if not self._explains:
            return rows
        below = self._fields.index(self.field) + 1
        fault = _wrapped(f"✗ {self._fault}", Ink.PROBLEM, width) if self._fault else []
        rows[below:below] = fault
        about = (self.field if self.active else self._fields[0]).about
        top = max(0, below + len(fault) - height)
        return [*rows[top:], [Piece("─" * width, Ink.AXIS)], *_wrapped(about, Ink.LABEL, width)]

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """A number starts an entry. Once it has begun, every character belongs to it."""
        if not (character and character.isprintable() and self._fields) or self.field.choices:
            return False
        return self._typed is not None or character in "0123456789.-"

    def take(self, character: str) -> None:
        typed = "" if self._fresh else self._typed or ""
        self._edit((typed + character)[:_LONGEST_VALUE])

    def on_paste(self, paste: events.Paste) -> None:
        if not self.field.choices:
            self.take(paste.text.strip())

    def clicked(self, row: int, key: str) -> None:
        if key:
            again, self._name = self.active and key == self._name, key
            self.open()
            self._edit(None)
            if again or self.field.choices:
                self.action_enter()

    def action_move(self, step: int) -> None:
        if self._typed is None or self._submit(self._typed):
            names = [field.name for field in self._fields if field.editable]
            self._name = names[(names.index(self.field.name) + step) % len(names)]
            self._edit(None)

    def action_nudge(self, direction: int) -> None:
        if self._typed is None:
            self._submit(self.field.nudged(direction))

    def action_enter(self) -> None:
        if self.field.choices:
            self._pick(self.field)
        elif self._typed is None:
            self._edit(shown(self.field.value), fresh=True)
        else:
            self._submit(self._typed)

    def action_erase(self) -> None:
        if not self.field.choices:
            self._edit((shown(self.field.value) if self._typed is None else self._typed)[:-1])

    async def action_leave(self) -> None:
        if self._typed is None and not self._fault:
            await self.run_action("screen.back")
        self._edit(None)

    def _edit(self, typed: str | None, *, fresh: bool = False, fault: str = "") -> None:
        self._typed, self._fresh, self._fault = typed, fresh, fault
        self.redraw()

    def _submit(self, value: Value) -> bool:
        try:
            if shown(value) != shown(self.field.value):
                self._apply(self.field.name, value)
        except InputError as error:
            self._edit(self._typed, fresh=True, fault=str(error))
            return False
        self._edit(None)
        return True

    def _row(self, field: Field, width: int) -> Line:
        current, key = self.active and field is self.field, field.name * field.editable
        label = Piece(" " + "  " * field.inset + field.name, ACCENT if current else Ink.LABEL, key)
        typing = current and self._typed is not None
        text = self.shortened(f"{self._typed}" if typing else shown(field.value), width - len(label.text) - 2)
        if not current:
            value = [Piece(text, Ink.PLAIN, key)]
        elif typing:
            value = [Piece(text, Ink.PROBLEM if self._fault else Ink.STRONG, key), Piece(" ", Ink.CURSOR)]
        else:
            value = [Piece(text, Ink.CURSOR, key)]
        return spread([label], value, width - (not typing))


def _wrapped(text: str, ink: int, width: int) -> list[Line]:
    return [[Piece(f" {row}", ink)] for row in textwrap.wrap(text, max(1, width - 2))]
