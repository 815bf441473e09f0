"""View: the panes of one tab. Where they do not all fit, they fold into pages."""

from collections.abc import Iterator
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from mcmc_tui.ui.panes.pane import Pane
from mcmc_tui.ui.scene import Scene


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
    """Subclasses give `pages`, and lay all their panes out on a grid in their CSS."""

    DEFAULT_CSS = """
    View {
        width: 1fr;
        height: 1fr;
        layout: grid;
        &.-folded { layout: vertical; }
        &.-folded > PageTabs { display: block; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("v", "next_pane", "Go to the next pane", show=False)]
    slug: ClassVar[str]  # as in `--view`
    label: ClassVar[str]
    UNFOLDED_FROM: ClassVar[tuple[int, int]] = (76, 26)

    def __init__(self) -> None:
        super().__init__(id=self.slug)
        self.scene = Scene()
        self._pages = self.pages()
        self.panes = [pane for panes in self._pages.values() for pane in panes]
        self.current_pane = self.panes[0]  # the one last in focus: the one to maximise or to explain

    def pages(self) -> dict[str, list[Pane]]:
        """New panes, in the order of the grid, grouped under the names of the pages that they fold into."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from self.panes
        yield PageTabs()

    def show(self, scene: Scene) -> None:
        self.scene = scene
        for pane in self.panes:
            pane.show(scene)

    async def settled(self) -> None:
        """Return once every pane in sight shows the latest Scene."""
        for pane in self.panes:
            await pane.settled()

    @classmethod
    def keys(cls) -> Iterator[Binding]:
        """The keys of this view, each with its description."""
        for view in cls.__mro__[: cls.__mro__.index(View) + 1]:
            yield from Binding.make_bindings(vars(view).get("BINDINGS", []))

    async def press(self, key: str) -> bool:
        """Act on a key pressed while the focus is elsewhere. False if it is not one of this view's."""
        for binding in self.keys():
            if binding.key == key:
                return await self.app.run_action(binding.action, self)
        return False

    def action_next_pane(self) -> None:
        if self.has_class("-folded") and not self.screen.maximized:
            names = list(self._pages)
            self.turn_to(names[(names.index(self._page) + 1) % len(names)])
        else:
            self.reveal(self.panes[(self.panes.index(self.current_pane) + 1) % len(self.panes)])

    def turn_to(self, page: str) -> None:
        self.reveal(self._pages[page][0])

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

    @property
    def _page(self) -> str:
        return next(name for name, panes in self._pages.items() if self.current_pane in panes)

    def _arrange_pages(self) -> None:
        width, height = self.UNFOLDED_FROM
        folded = len(self._pages) > 1 and (self.size.width < width or self.size.height < height)
        self.set_class(folded, "-folded")
        for pane in self.panes:
            pane.display = not folded or pane in self._pages[self._page]
        self.query_one(PageTabs).show(list(self._pages), self._page)
