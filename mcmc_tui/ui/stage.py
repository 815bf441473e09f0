"""Stage: the main screen. It lays out the view and what surrounds it, and knows where the focus belongs."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Static

from mcmc_tui.runs.spec import is_stan
from mcmc_tui.ui.catalogue import TABS
from mcmc_tui.ui.chrome.footer import Footer, Hint
from mcmc_tui.ui.chrome.form import Form
from mcmc_tui.ui.chrome.header import Header
from mcmc_tui.ui.chrome.parameters import ParameterList
from mcmc_tui.ui.chrome.status import Status
from mcmc_tui.ui.chrome.tabs import Tabs
from mcmc_tui.ui.dialogs.dialog import plain
from mcmc_tui.ui.dialogs.entry import Entry
from mcmc_tui.ui.panel import Panel
from mcmc_tui.ui.scene import Scene
from mcmc_tui.ui.sitting.sitting import Sitting
from mcmc_tui.ui.switching import WHILE_PAINTING, switching_every
from mcmc_tui.ui.views.view import View

SIDEBAR_FROM = 116  # columns; below it the form and the list open on a key


class Search(Entry):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "give_up")]

    async def action_give_up(self) -> None:
        self.value = ""
        await self.action_submit()


class Stage(Screen[None], inherit_bindings=False):
    ALLOW_IN_MAXIMIZED_VIEW = "Header, #bottom"
    AUTO_FOCUS = ""
    BLANK = True

    def __init__(self, sitting: Sitting, form: Form, search: Callable[[str], None], view: str) -> None:
        super().__init__()
        self._sitting = sitting
        self.form = form
        self.views = {slug: kind() for slug, kind in TABS.items()}
        self.view: View = self.views[view]
        self.panel: Panel | None = None
        self.parameters, self.search, self.status = ParameterList(), Search(self.action_back, search), Status(sitting)
        self._header, self._tabs, self._footer = Header(sitting), Tabs(), Footer(self._hints)
        self._finder = Horizontal(Static("find"), self.search, id="find")
        self._sidebar = Vertical(form, self.parameters, self._finder, id="sidebar")
        self._fault = Static(id="fault")
        self._fault_shown: object = None
        self._bottom = Vertical(self._fault, self.status, self._footer, id="bottom")

    def compose(self) -> ComposeResult:
        for view in self.views.values():
            view.display = view is self.view
        yield self._header
        yield Horizontal(self._sidebar, Vertical(self._tabs, *self.views.values(), id="views"), id="body")
        yield self._bottom

    def show(self, scene: Scene) -> None:
        if not (self.focused and self.focused.display):
            self.set_focus(self.view.current_pane, scroll_visible=False)
        self._fold()
        self._show_fault()
        self._tabs.current = self.view.slug
        for part in (self._header, self._tabs, self.form, self.parameters, self.view, self.status, self._footer):
            part.show(scene)
        if self.panel and self.panel.is_mounted:
            self.panel.show(scene)

    def turn_to(self, slug: str) -> None:
        if self.views[slug] is not self.view:
            self.maximized = None
            self.views[slug].room = self.view.room  # so that its first frame is arranged
            self.view.display, self.view = False, self.views[slug]
            self.view.display = True
        self.action_back()

    def put_panel(self, panel: Panel | None) -> None:
        if self.panel:
            self.panel.remove()
        self.panel = panel
        if panel:
            self._bottom.mount(panel, before=self.status)

    def open_form(self) -> None:
        self.maximized = None
        self.form.open()

    def open_search(self) -> None:
        self.maximized = None
        self._sidebar.display = self._finder.display = True
        self.search.open()

    def action_back(self) -> None:
        """Give the focus back to the plots."""
        self.set_focus(self.view.current_pane, scroll_visible=False)

    def on_screen_resume(self, resumed: events.ScreenResume) -> None:
        resumed.refresh_styles = False  # a dialog changes none, and it would cost tens of milliseconds

    def _on_timer_update(self) -> None:
        with switching_every(WHILE_PAINTING):  # Textual lays out and paints here
            super()._on_timer_update()

    def _fold(self) -> None:
        wide, editing, finding = self.app.size.width >= SIDEBAR_FROM, self.form.active, self.focused is self.search
        self._sidebar.display = wide or editing or finding
        roomy = wide and self.app.size.height >= 34
        self.form.display = roomy or (not finding and (editing or self.app.size.height >= 28))
        self.parameters.display = roomy or not editing
        self._finder.display = finding

    def _show_fault(self) -> None:
        job = self._sitting.job
        if job.source.error is not self._fault_shown:
            self._fault_shown = error = job.source.error
            self._fault.display = error is not None
            if error:
                self.status.message = None  # it told of the run that has now failed
            self._fault.update(plain(str(error or "")))
            self._fault.border_title = "The draws could not be read" if job.paths else "The run stopped"
            earlier = self._sitting.shown is not job
            remarks = ["the plots show the run before"] * earlier + ["save the model to rerun"] * bool(job.model_file)
            self._fault.border_subtitle = " · ".join(remarks)

    def _hints(self) -> list[Hint]:
        if self.form.active:
            return self.form.hints()
        if self.focused is self.search:
            return [("up/down", "choose"), ("enter", "keep the search"), ("esc", "clear it")]
        job, run = self._sitting.job, self._sitting.run
        hints = [(self.app.get_key_display(key), key.tooltip) for key in self.panel_keys() if key.show]
        hints += [("esc", "restore")] * bool(self.maximized)
        hints += self.view.hint if "space" in dict(self.view.hint) else []  # its keys are how it is played
        hints += [("s", "settings"), ("j/k", "parameter")]
        if run and job.working:
            hints += [("space", "go on" if run.paused else "pause"), ("+/-", "pace")]
        elif job.spec:
            hints += [("n", "new seed"), *[("e", "extend")] * (not is_stan(job.spec.target)), ("r", "rerun")]
        hints += [("h", "how to read"), *self.view.hint, ("z", "maximise"), ("/", "find"), (":", "commands")]
        own = dict(self.view.hint)  # a view may take a key over
        return [(keys, own.get(keys, words)) for keys, words in dict(hints).items()]

    def panel_keys(self) -> list[Binding]:
        return list(Binding.make_bindings(self.panel.BINDINGS)) if self.panel else []
