"""Picker: a list to choose from, narrowed by typing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList, Static

from mcmc_tui.text import printable
from mcmc_tui.ui.dialogs.dialog import Dialog, plain
from mcmc_tui.ui.dialogs.entry import Entry

_WIDEST_LABEL = 58
_FRAME_ROWS, _MOST_ROWS = 8, 24


@dataclass(frozen=True)
class Choice[Picked]:
    value: Picked
    label: str
    about: str = ""


class Picker[Picked](Dialog[Picked]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move('cursor_up')"),
        Binding("down", "move('cursor_down')"),
        Binding("pageup", "turn(-1)"),
        Binding("pagedown", "turn(1)"),
    ]

    def __init__(
        self, heading: str, choices: Sequence[Choice[Picked]], current: Picked | None = None, *, explain: bool = True
    ) -> None:
        """`explain` spells out the `about` of the choice under the cursor, which its row may cut short."""
        super().__init__(heading, "enter choose · esc close")
        self._choices = self._listed = list(choices)
        self._current = current
        self._label_width = min(_WIDEST_LABEL, max((cell_len(printable(each.label)) for each in choices), default=0))
        self._marked: int | None = None
        self._entry = Entry(self._choose, self._narrow, placeholder="Type to narrow the list")
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._about = Static(classes="about")
        self._about.display = explain and any(choice.about for choice in choices)

    def body(self) -> ComposeResult:
        yield self._entry
        yield self._list
        yield self._about

    def on_mount(self) -> None:
        self._entry.open()
        self.on_resize()
        self._fill(self._choices, self._current)

    def on_resize(self) -> None:
        room = self.app.size.height - _FRAME_ROWS - 3 * self._about.display
        self._list.styles.height = max(1, min(len(self._choices), room, _MOST_ROWS))

    def _narrow(self, typed: str) -> None:
        words = typed.casefold().split()
        found = [each for each in self._choices if all(w in f"{each.label} {each.about}".casefold() for w in words)]
        # Those whose own label holds the words come first.
        found.sort(key=lambda choice: sum(word not in choice.label.casefold() for word in words))
        found.sort(key=lambda choice: choice.label.casefold() != typed.casefold())
        self._fill(found, None if words else self._current)

    def _choose(self) -> None:
        if self._list.highlighted is not None:
            self.answer(self._listed[self._list.highlighted].value)

    def on_option_list_option_highlighted(self) -> None:
        place = self._list.highlighted
        self._about.update(plain("" if place is None else self._listed[place].about))
        for row in [row for row in (self._marked, place) if row is not None]:
            self._list.replace_option_prompt_at_index(row, self._row(self._listed[row], marked=row == place))
        self._marked = place

    def on_option_list_option_selected(self) -> None:
        self._choose()

    def action_move(self, how: str) -> None:
        getattr(self._list, f"action_{how}")()

    def action_turn(self, way: int) -> None:
        """The list's own paging fails until its rows have been laid out."""
        if (place := self._list.highlighted) is not None:
            self._list.highlighted = min(max(place + way * self._list.size.height, 0), len(self._listed) - 1)

    def _fill(self, choices: list[Choice[Picked]], current: Picked | None) -> None:
        self._listed, self._marked = choices, None
        self._list.set_options([self._row(choice) for choice in choices])
        places = range(len(choices))
        self._list.highlighted = min(places, key=lambda place: choices[place].value != current, default=None)
        self.on_option_list_option_highlighted()

    def _row(self, choice: Choice[Picked], *, marked: bool = False) -> Content:
        """The mark shows the cursor where there are no colours."""
        label = set_cell_size(printable(choice.label), self._label_width)
        return Content.assemble(
            f"{'▸' if marked else ' '} {label}  ", (printable(choice.about), "" if marked else "dim")
        )
