"""View: the panes of one tab. Where they do not all fit, they fold into pages."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import Static

from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.scene import Controls, Scene

Rows = list[list[Pane]]
_COLUMNS = 12  # of the grid, which so holds rows of one to four panes


class PageTabs(Static):
    DEFAULT_CSS = """
    PageTabs {
        display: none;
        dock: bottom;
        height: 1;
        padding: 0 1;
        text-wrap: nowrap;
        text-overflow: clip;
        link-style: none;
        link-color: $text-muted;
    }
    """

    def show(self, pages: list[str], current: str) -> None:
        tabs = [
            Content.styled(f" {page} ", "reverse" if page == current else f"@click=turn_to({page!r})") for page in pages
        ]
        self.update(Content("").join([*tabs, Content.styled("  v: next", "$text-muted")]))

    def action_turn_to(self, page: str) -> None:
        self.query_ancestor(View).turn_to(page)


class View(Widget):
    """Subclasses make their panes in `make_panes`, and say in `pages` how they lie."""

    DEFAULT_CSS = """
    View {
        width: 1fr;
        height: 1fr;
        layout: grid;
        grid-size: 12;
        &.-folded > PageTabs { display: block; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("v", "next_pane", "Go to the next pane or page", show=False)]
    slug: ClassVar[str]  # as in `--view`
    label: ClassVar[str]
    hint: ClassVar[list[tuple[str, str]]] = []  # the keys most worth knowing, each with a word
    UNFOLDED_FROM: ClassVar[tuple[int, int]] = (76, 30)

    def __init__(self) -> None:
        super().__init__(id=self.slug)
        self.scene = Scene()
        self.panes = self.make_panes()
        self.current_pane = self.panes[0]  # the one last in focus: the one to maximise or to explain
        self.room = Size(0, 0)  # its last known size: it has none while hidden, or while a pane is maximised
        self._page = ""
        self._arrangement: object = None

    def make_panes(self) -> list[Pane]:
        """New panes, in reading order."""
        raise NotImplementedError

    def pages(self) -> dict[str, Rows]:
        """Rows of panes, in reading order, under the names of the pages that they fold into."""
        raise NotImplementedError

    def rows(self) -> Rows:
        """The rows when nothing is folded."""
        return [row for page in self.pages().values() for row in page]

    def compose(self) -> ComposeResult:
        yield from self.panes
        yield PageTabs()

    def show(self, scene: Scene) -> None:
        self.scene = replace(scene, controls=self.controls_for(scene))
        self._arrange_pages()
        for pane in self.panes:
            pane.show(self.scene)

    def controls_for(self, scene: Scene) -> Controls:
        """The controls to go on with when `scene` takes over from `self.scene`."""
        return self.scene.controls

    def adjust(self, **changes: Any) -> None:
        """Change this view's controls."""
        self.scene = replace(self.scene, controls=replace(self.scene.controls, **changes))
        self.show(self.scene)

    async def settled(self) -> None:
        """Return once every pane in sight shows the latest Scene."""
        for pane in self.panes:
            await pane.settled()

    @classmethod
    def keys(cls) -> Iterator[Binding]:
        """The keys of this view, each with its description."""
        for view in cls.__mro__[: cls.__mro__.index(View) + 1]:
            yield from Binding.make_bindings(vars(view).get("BINDINGS", []))

    def action_toggle_control(self, name: str) -> None:
        self.adjust(**{name: not getattr(self.scene.controls, name)})

    def action_next_pane(self) -> None:
        if self.has_class("-folded") and not self.screen.maximized:
            names = list(self.pages())
            self.turn_to(names[(names.index(self._page) + 1) % len(names)])
        else:
            panes = [pane for row in self.rows() for pane in row]
            self.reveal(panes[(panes.index(self.current_pane) + 1) % len(panes)])

    def turn_to(self, page: str) -> None:
        self._page = page
        self.reveal(self.pages()[page][0][0])

    def reveal(self, pane: Pane) -> None:
        """Bring a pane into sight, and into focus."""
        self.current_pane = pane
        self._arrange_pages()
        if self.screen.maximized not in (None, pane):
            self.screen.maximize(pane, container=False)
        pane.focus()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Pane):
            self.current_pane = event.widget

    def on_resize(self) -> None:
        self._arrange_pages()

    def _arrange_pages(self) -> None:
        pages, (width, height) = self.pages(), self.UNFOLDED_FROM
        if not any(self.current_pane in row for row in self.rows()):
            self.current_pane = self.rows()[0][0]
        holding = [name for name, rows in pages.items() if any(self.current_pane in row for row in rows)]
        self._page = self._page if self._page in holding else holding[0]
        self.room = room = self.size or self.room
        if not self.is_mounted or not room:
            return
        folded = len(pages) > 1 and (room.width < width or room.height < height)
        rows = pages[self._page] if folded else self.rows()
        heights = [row[0].wanted_height(self.scene, room.height) if len(rows) > 1 else None for row in rows]
        if (arrangement := (folded, list(pages), rows, heights)) == self._arrangement:
            return
        self._arrangement = arrangement
        self.set_class(folded, "-folded")
        self.styles.grid_rows = [height or "1fr" for height in heights]
        spans = {pane: _COLUMNS // len(row) for row in rows for pane in row}
        for pane in self.panes:
            pane.display, pane.styles.column_span = pane in spans, spans.get(pane, 1)
        self.query_one(PageTabs).show(list(pages), self._page)
