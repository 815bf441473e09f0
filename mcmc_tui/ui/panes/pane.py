"""Pane: a bordered picture of a Scene, which sends the terminal only the cells that changed."""

import asyncio
import time
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from mcmc_tui.plots.canvas import Canvas, notice
from mcmc_tui.plots.look import ASCII, Look
from mcmc_tui.ui.scene import Scene


class NothingToDraw(Exception):
    """Raised by `paint`, with the reason in words for the user."""


@dataclass
class Painted(Message, bubble=False):
    canvas: Canvas
    seconds: float


class Pane(Widget, can_focus=True):
    """Subclasses give `paint`. It runs in a thread unless `is_quick`, and never twice at once."""

    DEFAULT_CSS = """
    Pane {
        width: 1fr;
        height: 1fr;
        border: round $foreground 25%;
        border-title-color: $foreground;
        border-subtitle-color: $text-muted;
        background: $background;
        &:focus { border: round $primary; border-title-style: bold; }
        &.-ascii { border: ascii $foreground 25%; }
        &.-ascii:focus { border: ascii $primary; }
    }
    """
    ALLOW_MAXIMIZE = True
    ALLOW_SELECT = False
    label: ClassVar[str] = ""
    help: ClassVar[str] = ""  # how to read it, in plain text

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.scene = Scene()
        self.canvas = Canvas(0, 0, Look())
        self._ink_styles: list[Style] = []
        self._asked: Hashable = None
        self._painted_version: Hashable = None
        self._painting = False
        self._rested_at = 0.0
        self._alarm: Timer | None = None
        self._at_rest = asyncio.Event()

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        raise NotImplementedError

    def heading(self, scene: Scene) -> str:
        return self.label

    def is_quick(self, scene: Scene) -> bool:
        """Whether `paint` is sure to be quick enough for the thread that draws."""
        return False

    def question(self, scene: Scene) -> Hashable:
        """What the user chose that shapes the picture. A change is painted at once."""
        return scene.parameter, scene.log_scale, scene.hidden

    def version(self, scene: Scene) -> Hashable:
        """What changes as data arrives. A change is painted when the pane has rested."""
        return scene.trace.rows, scene.trace.info.complete

    def rest(self, seconds: float) -> float:
        """How long to rest after painting for `seconds` in a thread."""
        return max(0.3, 15 * seconds)

    def show(self, scene: Scene) -> None:
        self.scene = scene
        self.redraw()

    def redraw(self) -> None:
        """Paint, if the picture would differ. Call it after changing what `question` returns."""
        scene, size = self.scene, self.size
        if not size or not self.is_on_screen:
            self._at_rest.set()
            return
        self._set_heading(scene)
        # Snapshots of one Trace share their `columns`, which so stands for the run.
        asked, version = (id(scene.trace.columns), scene.look, size, self.question(scene)), self.version(scene)
        if self._painting:
            return
        if (asked, version) == (self._asked, self._painted_version):
            self._at_rest.set()
            return
        self._at_rest.clear()
        if asked == self._asked and (wait := self._rested_at - time.monotonic()) > 0:
            self._alarm = self._alarm or self.set_timer(wait, self._wake)
            return
        self._asked, self._painted_version, self._painted_scene = asked, version, scene
        if self.is_quick(scene):
            self._put(self._picture(scene, *size))
            self._at_rest.set()
        else:
            self._painting = True
            self.run_worker(partial(self._paint_aside, scene, *size), "paint", description="paint", thread=True)

    async def settled(self) -> None:
        """Return once the picture is that of the latest Scene."""
        self._rested_at = 0.0
        self.redraw()
        await self._at_rest.wait()

    def on_resize(self) -> None:
        self.redraw()

    def on_show(self) -> None:
        self.redraw()

    def on_painted(self, painted: Painted) -> None:
        self._painting = False
        self._rested_at = time.monotonic() + self.rest(painted.seconds)
        self._put(painted.canvas)
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._ink_styles = []

    def render_line(self, y: int) -> Strip:
        canvas, width = self.canvas, self.size.width
        if not self._ink_styles:
            self._ink_styles = [self.rich_style + Style.parse(style) for style in canvas.look.palette.styles]
        styles = self._ink_styles
        if y >= canvas.height or not canvas.width:
            return Strip.blank(width, styles[0])
        strip = Strip([Segment(text, styles[ink]) for text, ink in canvas.runs(y)], canvas.width)
        return strip if canvas.width == width else strip.adjust_cell_length(width, styles[0])

    def _wake(self) -> None:
        self._alarm = None
        self.redraw()

    def _set_heading(self, scene: Scene) -> None:
        self.set_class(scene.look.glyphs is ASCII, "-ascii")
        heading = Content(Canvas(0, 0, scene.look).fitted(self.heading(scene), self.size.width - 4))
        if heading != self._border_title:
            self.border_title = heading

    def _picture(self, scene: Scene, width: int, height: int) -> Canvas:
        try:
            return self.paint(scene, width, height)
        except NothingToDraw as reason:
            return notice(str(reason), width, height, scene.look)

    def _paint_aside(self, scene: Scene, width: int, height: int) -> None:
        started = time.thread_time()
        canvas = self._picture(scene, width, height)
        self.post_message(Painted(canvas, time.thread_time() - started))

    def _put(self, canvas: Canvas) -> None:
        earlier, self.canvas = self.canvas, canvas
        if canvas.cells.shape != earlier.cells.shape or canvas.look != earlier.look:
            self._ink_styles = []
            self.refresh()
        elif spans := [Region(column, row, width, 1) for row, column, width in canvas.changes(earlier)]:
            self.refresh(*spans)
