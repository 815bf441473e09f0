"""Pane: a bordered picture of a Scene, which sends the terminal only the cells that changed."""

import asyncio
import time
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import ClassVar

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.style import Style as ContentStyle
from textual.timer import Timer
from textual.widget import Widget

from mcmc_tui.plots.canvas import Canvas, notice
from mcmc_tui.plots.look import ASCII, Look
from mcmc_tui.ui.panes.reading import Memo, NothingToDraw
from mcmc_tui.ui.scene import Scene

_QUICK_ROWS = 60_000  # of all chains: few enough to read between two keys
_PATIENCE = 0.15  # seconds for which the answer to an earlier question may stay on the screen


@dataclass
class Painted(Message, bubble=False):
    canvas: Canvas
    asked: Hashable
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
    follows: ClassVar[tuple[str, ...]] = ("parameter", "log_scale", "hidden")  # what in the Scene shapes the picture
    is_live: ClassVar[bool] = False  # it computes no diagnostics and reads each row once, so it can paint every frame

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.scene = Scene()
        self.canvas = Canvas(0, 0, Look())
        self.memo = Memo()  # for `paint` alone
        self._ink_styles: list[Style] = []
        self._asked: Hashable = None
        self._painted_version: Hashable = None
        self._shown: Hashable = None
        self._painting = self._hurried = False
        self._rested_at = 0.0
        self._patience: Timer | None = None
        self._alarm: Timer | None = None
        self._at_rest = asyncio.Event()

    def paint(self, scene: Scene, width: int, height: int) -> Canvas:
        raise NotImplementedError

    def heading(self, scene: Scene) -> str:
        return self.label

    def wanted_height(self, scene: Scene, room: int) -> int | None:
        """The height, borders included, that it asks for in a view of `room` rows. None takes a share of the rest."""
        return None

    def is_quick(self, scene: Scene) -> bool:
        """Whether `paint` is sure to be quick enough for the thread that draws."""
        return self.is_live and scene.trace.rows <= _QUICK_ROWS

    def question(self, scene: Scene) -> Hashable:
        """What the user chose that shapes the picture. A change is painted at once."""
        return attrgetter(*self.follows)(scene)

    def version(self, scene: Scene) -> Hashable:
        """What changes as data arrives. A change is painted when the pane has rested."""
        return scene.trace.rows

    def picture(self, scene: Scene, width: int, height: int) -> Canvas:
        """What `paint` gives, or else the reason why it gives nothing."""
        self.memo.turn_to(scene.trace)
        try:
            with np.errstate(all="ignore"):  # what is undefined is NaN, which is not drawn
                return self.paint(scene, width, height)
        except NothingToDraw as reason:
            return notice(str(reason), width, height, scene.look)

    def show(self, scene: Scene) -> None:
        if scene.trace.info.complete and not self.scene.trace.info.complete:
            self._rested_at = 0.0
        self.scene = scene
        self.redraw()

    def redraw(self) -> None:
        """Paint, if the picture would differ."""
        scene, size = self.scene, self.size
        if not (size and self.display and self.is_on_screen):
            self._at_rest.set()
            return
        self._set_heading(scene)
        # Snapshots of one Trace share their `columns`, which so stands for the run.
        asked = id(scene.trace.columns), scene.look, size, self.question(scene)
        version = self.version(scene), scene.trace.info.complete
        if self._painting:
            self._await_answer(asked)
        elif (asked, version) == (self._asked, self._painted_version):
            self._at_rest.set()
        elif asked == self._asked and not self._hurried and (wait := self._rested_at - time.monotonic()) > 0:
            self._at_rest.clear()
            self._alarm = self._alarm or self.set_timer(min(wait, 1.0), self._wake)
        else:
            # The Scene is held so that no other run can take its `id`.
            self._asked, self._painted_version, self._painted_scene = asked, version, scene
            self._start_painting(scene, *size)

    async def settled(self) -> None:
        """Return once the picture is that of the latest Scene."""
        self._hurried = True
        self.redraw()
        await self._at_rest.wait()
        self._hurried = False

    def on_resize(self) -> None:
        self.redraw()

    def on_show(self) -> None:
        self.redraw()

    def on_painted(self, painted: Painted) -> None:
        self._painting = False
        # Resting in proportion to the work keeps a pane's share of the processor small at any length of run.
        rest = 4 * painted.seconds if self.is_live else max(0.25, 25 * painted.seconds)
        ended = self.scene.trace.info.complete and not self._painted_scene.trace.info.complete
        self._rested_at = 0.0 if ended else time.monotonic() + rest
        self._put(painted.canvas, painted.asked)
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

    def _start_painting(self, scene: Scene, width: int, height: int) -> None:
        if self.is_quick(scene):
            self._put(self.picture(scene, width, height), self._asked)
            self._at_rest.set()
        else:
            self._painting = True
            self._await_answer(self._asked)
            job = partial(self._paint_aside, scene, width, height, self._asked)
            self.run_worker(job, "paint", description="paint", thread=True)

    def _paint_aside(self, scene: Scene, width: int, height: int, asked: Hashable) -> None:
        started = time.thread_time()
        canvas = self.picture(scene, width, height)
        self.post_message(Painted(canvas, asked, time.thread_time() - started))

    def _await_answer(self, asked: Hashable) -> None:
        self._at_rest.clear()
        if asked != self._shown and not self._patience:
            self._patience = self.set_timer(_PATIENCE, self._say_working)

    def _say_working(self) -> None:
        self._put(notice("Working…", *self.size, self.scene.look), None)

    def _put(self, canvas: Canvas, asked: Hashable) -> None:
        earlier, self.canvas, self._shown = self.canvas, canvas, asked
        if self._patience:
            self._patience.stop()
            self._patience = None
        if canvas.cells.shape != earlier.cells.shape or canvas.look != earlier.look:
            self._ink_styles = []
            self.refresh()
        elif spans := [Region(column, row, width, 1) for row, column, width in canvas.changes(earlier)]:
            self.refresh(*spans)
        if (canvas.caption, canvas.width, canvas.look) != (earlier.caption, earlier.width, earlier.look):
            self.border_subtitle = _subtitle(canvas)


class ParameterPane(Pane):
    """A picture of the chosen parameter."""

    def heading(self, scene: Scene) -> str:
        return f"{self.label} · {scene.parameter}" if scene.parameter else self.label


def _subtitle(canvas: Canvas) -> Content:
    """As many of the caption's phrases as fit, the first always. Where room is short, their colour is the legend."""
    room, gap, parts, phrases = canvas.width - 4, 2, [], canvas.caption
    if sum(cell_len(text) + gap for text, _ in phrases) > room + gap:
        gap, phrases = 1, [(text.removeprefix("━ "), ink) for text, ink in phrases]
    for text, ink in phrases:
        if not parts or cell_len(canvas.look.text(text)) <= room:
            style = ContentStyle.from_rich_style(Style.parse(canvas.look.palette.styles[ink]))
            parts.append(Content.styled(canvas.fitted(text, room), style))
            room -= parts[-1].cell_length + gap
    return Content(" " * gap).join(parts)
