"""Explorer: the app. It turns the Sitting and the user's choices into a Scene, at most twenty times a second."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import ANSIToTruecolor, LineFilter
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer

from mcmc_tui.errors import InputError, unknown_name
from mcmc_tui.plots.look import Ink, choose_look
from mcmc_tui.runs.executors import Workers
from mcmc_tui.runs.spec import RunSpec, plan
from mcmc_tui.runs.sweep import Sweep
from mcmc_tui.settings import Value
from mcmc_tui.ui import keys
from mcmc_tui.ui.actions import running
from mcmc_tui.ui.catalogue import TABS
from mcmc_tui.ui.choices import fitted_to
from mcmc_tui.ui.chrome.form import Form
from mcmc_tui.ui.chrome.header import WAITING
from mcmc_tui.ui.chrome.sketch import Piece
from mcmc_tui.ui.dialogs.dialog import Dialog
from mcmc_tui.ui.dialogs.findings import Findings
from mcmc_tui.ui.link.driver import LinkDriver
from mcmc_tui.ui.panel import Panel
from mcmc_tui.ui.panes.messages import Chosen, Replay
from mcmc_tui.ui.scene import Scene
from mcmc_tui.ui.seven_bit import SevenBit
from mcmc_tui.ui.sitting.sitting import Opening, Sitting
from mcmc_tui.ui.stage import Stage
from mcmc_tui.ui.themes import THEMES, theme_for

_FRAME = 1 / 21  # seconds; timers run late
_WAITING_FRAME = 1 / 8
_MESSAGE_SECONDS = 8
_FEW_COLOURS = (None, "standard")


@dataclass
class Errand(Message):
    """Something for the thread that draws to do."""

    do: Callable[[], object]


class Explorer(App[None], inherit_bindings=False):
    TITLE = "mcmc-tui"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False  # ours lists the rows of keys.py
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]
    stage: Stage

    def __init__(
        self,
        opening: Opening,
        workers: Workers,
        *,
        glyphs: str = "braille",
        theme: str = "dark",
        view: str = "overview",
        panel: Panel | None = None,
        colours: int | None = None,
    ) -> None:
        super().__init__(driver_class=LinkDriver, ansi_color=True if "NO_COLOR" in os.environ else None)
        self.workers_pool = workers
        self.sitting = Sitting(workers, self._stirred, lambda: self.later(lambda: running.model_saved(self)))
        self.scene = Scene()
        self.glyphs = glyphs
        self.colours = 0 if self.no_color else colours or (16 if self.console.color_system in _FEW_COLOURS else 256)
        self.animation_level = "none"
        self._opening = opening, panel
        self._first_view = view
        self.opening_dialog: Awaitable[None] | None = None
        self._seven_bit = SevenBit()
        self._frame_due = self._acting = False
        self._drawn_at = 0.0
        self._message_timer: Timer | None = None
        for own in THEMES:
            self.register_theme(own)
        for kind, name, known in (("theme", theme, self.available_themes), ("view", view, TABS)):
            if name not in known:
                raise unknown_name(kind, name, known)
        self.theme = theme_for(dark=theme == "dark", colours=self.colours) if theme in ("dark", "light") else theme

    # What actions, views and lessons may ask of the app.

    def begin(self, spec: RunSpec) -> None:
        self.sitting.begin(spec)
        self.redraw()

    def change(self, changes: Mapping[str, Value]) -> None:
        """Rerun with other settings. On an InputError the run in hand stays."""
        spec = self.sitting.job.spec
        self.begin(spec.changed(changes) if spec else plan(str(changes["target"])))

    def choose(self, **choices: Any) -> None:
        """Set fields of the Scene, such as `parameter` or `log_scale`."""
        self.scene = replace(self.scene, **choices)
        self.redraw()

    def show_view(self, slug: str) -> None:
        self.stage.turn_to(slug)
        self._draw()  # even within an action, whose next step may ask something of the view

    def set_pace(self, pace: float | None) -> None:
        self.sitting.set_pace(pace)
        self.redraw()

    def start_sweep(self, name: str, values: Sequence[Value], repeats: int | str, spec: RunSpec | None = None) -> None:
        """Of the run in hand, unless `spec` is given."""
        self.sitting.begin_sweep(Sweep(spec or running.spec_in_hand(self), name, values, repeats))
        self.show_view("sweep")

    def open_panel(self, panel: Panel | None) -> None:
        self.stage.put_panel(panel)
        self.call_after_refresh(self.redraw)

    def close_panel(self) -> None:
        self.open_panel(None)

    def say(self, text: str, ink: int = Ink.PLAIN) -> None:
        """Put a message on the status line, until the next key or for a few seconds."""
        if self._message_timer:
            self._message_timer.stop()
        self.stage.status.message = Piece(text, ink) if text else None
        timed = text and ink != Ink.PROBLEM
        self._message_timer = self.set_timer(_MESSAGE_SECONDS, lambda: self.say("")) if timed else None
        self.stage.status.redraw()

    def ask[Answer](self, dialog: Dialog[Answer], then: Callable[[Answer], object] = lambda _: None) -> None:
        """Open a dialog. `then` gets its answer, unless it is cancelled."""
        self.opening_dialog = self.push_screen(
            dialog, lambda answer: None if answer is None else self.attempt(lambda: then(answer))
        )

    def attempt(self, action: Callable[[], object]) -> None:
        """Do something that the user asked for. If it cannot be done, say why."""
        outer, self._acting = self._acting, True  # however many steps it takes, they make one frame
        try:
            action()
        except InputError as error:
            self.say(str(error), Ink.PROBLEM)
        finally:
            self._acting = outer
        self.redraw()

    def later(self, action: Callable[[], object]) -> None:
        """`attempt`, from any thread."""
        self.post_message(Errand(lambda: self.attempt(action)))

    def aside[Answer](self, work: Callable[[], Answer], then: Callable[[Answer], object]) -> None:
        """Do slow work in a thread, and `then` something with its result back here."""

        def errand() -> None:
            try:
                self.later(partial(then, work()))
            except (InputError, OSError) as error:
                self.later(partial(self.say, str(error), Ink.PROBLEM))

        self.sitting.aside(errand)

    def leave(self) -> None:
        """Quit, from any thread or from a signal handler."""
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.post_message, Errand(self.exit))

    async def settled(self) -> None:
        """Return once the run and any sweep have ended, and the screen shows them."""
        while self.sitting.busy:
            await asyncio.sleep(0.01)
        sizes = None
        while sizes != (sizes := [pane.size for pane in self.stage.view.panes]):  # one layout may lead to another
            self.redraw()
            await self.stage.view.wait_for_refresh()  # a request for a layout leaves the view's queue first
            await self.stage.wait_for_refresh()
            await self.stage.view.settled()

    def redraw(self) -> None:
        if not self._acting:
            self._draw()

    def _draw(self) -> None:
        if not (self.is_running and self.stage.is_mounted) or self._exit:
            return
        job, self._drawn_at = self.sitting.shown, time.monotonic()
        # The analysis is read first, so that it is never of a later Trace than the snapshot.
        analysis, trace = job.analysis, job.trace.snapshot()
        label, kept = self.sitting.for_compare()
        self.scene = replace(
            fitted_to(self.scene, trace),
            analysis=analysis if analysis and analysis.summary.names is trace.names else None,
            look=choose_look(self.glyphs, dark=self.current_theme.dark, colours=self.colours),
            label=label,
            kept=kept,
            sweep=self.sitting.sweep,
            spec=job.spec,
        )
        self.stage.show(self.scene)
        if isinstance(self.screen, Findings):
            self.screen.show(self.scene)
        if self.sitting.job.working and self.sitting.job.source.progress().phase in WAITING:
            self._stirred(_WAITING_FRAME)

    # Textual's side.

    def get_default_screen(self) -> Screen[None]:
        form = Form(self.sitting, lambda name, value: self.change({name: value}), lambda row: running.pick(self, row))
        self.stage = Stage(self.sitting, form, self._search, self._first_view)
        return self.stage

    def get_line_filters(self) -> Sequence[LineFilter]:
        """No theme mixes the terminal's colours with its own, so nothing needs converting."""
        filters = [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]
        return [*filters, self._seven_bit] if self.glyphs == "ascii" else filters

    def on_mount(self) -> None:
        opening, panel = self._opening
        self.attempt(lambda: self.sitting.open_up(opening))
        self.stage.call_later(self.open_panel, panel)  # once the Stage has composed its place

    def on_unmount(self) -> None:
        self.sitting.stop()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Resize) and isinstance(self._driver, LinkDriver):
            self._driver.resized(event.size)
        taken = isinstance(event, events.Key) and not event.is_forwarded and await keys.take(self, event)
        if not (taken or isinstance(event, events.AppBlur)):  # another window in front changes nothing here
            await super().on_event(event)

    def on_resize(self) -> None:
        self.call_later(self._check_resize)  # Textual leaves this to a timer, which it skips if it is late
        self.call_later(self.redraw)

    def on_descendant_focus(self) -> None:
        self.redraw()

    def on_errand(self, errand: Errand) -> None:
        errand.do()

    def on_chosen(self, chosen: Chosen) -> None:
        self.choose(parameter=chosen.parameter, partner=chosen.partner or self.scene.partner)

    def on_replay(self, replay: Replay) -> None:
        self.attempt(lambda: running.replay(self, replay.chain, replay.row))

    def _search(self, search: str) -> None:
        scene = replace(self.scene, search=search)
        self.choose(search=search, parameter=self.stage.parameters.neighbour(scene, scene.parameter, 0))

    def _stirred(self, gap: float = _FRAME) -> None:
        """Ask for a frame, from any thread. Many requests make one frame."""
        if not self._frame_due:
            self._frame_due = True
            self.post_message(Errand(lambda: self._draw_when_due(gap)))

    def _draw_when_due(self, gap: float) -> None:
        link = self._driver.delay if isinstance(self._driver, LinkDriver) else 0.0
        wait = max(self._drawn_at + gap - time.monotonic(), link)
        if wait > 0.001:
            asyncio.get_running_loop().call_later(wait, self.post_message, Errand(lambda: self._draw_when_due(gap)))
        else:
            self._frame_due = False
            self.redraw()
