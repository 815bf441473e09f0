"""Pane: a picture of a Scene, painted no more often than it must be, and aside if that is slow."""

import asyncio
import math
import time
from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from operator import attrgetter
from typing import ClassVar

import numpy as np
from textual.message import Message
from textual.timer import Timer

from mcmc_tui.plots.canvas import Canvas, notice
from mcmc_tui.ui.panes.frame import Frame
from mcmc_tui.ui.panes.reading import Memo, NothingToDraw
from mcmc_tui.ui.scene import Scene

_QUICK_ROWS, _QUICK_CHAINS = 60_000, 16  # few enough to read between two keys
_PATIENCE = 0.15  # seconds for which the answer to an earlier question may stay on the screen
_GRACE = 0.06  # seconds in which a frame may end a pane's rest, which is cheaper than waking it alone
# A thread for each pane would crowd out the one that draws. With two, live panes never wait behind diagnostics.
_LIVE_PAINTER, _SLOW_PAINTER = ThreadPoolExecutor(1, "live painter"), ThreadPoolExecutor(1, "slow painter")


@dataclass
class Painted(Message, bubble=False):
    job: asyncio.Future[tuple[Canvas, float]]  # and the processor time that it took


class Pane(Frame, can_focus=True):
    """Subclasses give `paint`. It runs in a thread unless `is_quick`, and never twice at once."""

    label: ClassVar[str] = ""
    help: ClassVar[str] = ""  # how to read it, in plain text
    follows: ClassVar[tuple[str, ...]] = ("parameter", "log_scale", "hidden")  # what in the Scene shapes the picture
    is_live: ClassVar[bool] = False  # it computes no diagnostics and reads each row once, so it can paint every frame
    period: ClassVar[float] = 0.0  # the least seconds between two pictures that differ only in their data
    longest_rest: ClassVar[float] = math.inf  # and the most

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.scene = self._painted_scene = Scene()
        self.memo = Memo()  # for `paint` alone
        self._asked: Hashable = None  # the question last painted, or being painted
        self._answered: Hashable = None  # the question on the screen
        self._version: Hashable = None
        self._job: Future[tuple[Canvas, float]] | None = None
        self._rested_at = 0.0
        self._hurried = False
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
        """Whether to `paint` on the thread that draws. A new question goes aside, so that its key shows at once."""
        is_small = scene.trace.rows <= _QUICK_ROWS and len(scene.trace.chains) <= _QUICK_CHAINS
        return self.is_live and is_small and self._asked == self._answered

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
        self.scene = scene
        self.redraw()

    def redraw(self) -> None:
        """Paint, if the picture would differ."""
        scene, size = self.scene, self.size
        if not (size and self.display and self.is_on_screen):
            self._at_rest.set()
            return
        self.set_heading(self.heading(scene), scene.look)
        # Snapshots of one Trace share their `columns`, which so stands for the run.
        asked = id(scene.trace.columns), scene.look, size, self.question(scene)
        version = self.version(scene), scene.trace.info.complete
        if self._job:
            self._await_answer(asked)
        elif (asked, version) == (self._asked, self._version):
            self._at_rest.set()
        elif asked == self._asked and (wait := self._rest_left()) > 0:
            self._at_rest.clear()
            self._alarm = self._alarm or self.set_timer(min(wait, 1.0) + _GRACE, self._wake)
        else:
            # The Scene is held so that no other run can take its `id`.
            self._asked, self._version, self._painted_scene = asked, version, scene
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

    def on_hide(self) -> None:
        self._drop_job()

    def on_unmount(self) -> None:
        self._drop_job()

    def on_painted(self, painted: Painted) -> None:
        self._job = None
        if painted.job.cancelled():
            self._asked = None
        else:
            canvas, seconds = painted.job.result()
            # Resting in proportion to the work keeps a pane's share of the processor small at any length of run.
            self._answer(canvas, self._asked, max(0.06, 4 * seconds) if self.is_live else max(0.4, 50 * seconds))
        self.redraw()

    def _rest_left(self) -> float:
        """There is no rest if the run has ended or doubled since it was painted."""
        now, then = self.scene.trace, self._painted_scene.trace
        is_outdated = now.info.complete > then.info.complete or now.rows > 2 * then.rows
        return 0.0 if self._hurried or is_outdated else self._rested_at - time.monotonic()

    def _wake(self) -> None:
        self._alarm = None
        self.redraw()

    def _start_painting(self, scene: Scene, width: int, height: int) -> None:
        if self.is_quick(scene):
            self._answer(self.picture(scene, width, height), self._asked)
            self._at_rest.set()
        else:
            self._job = (_LIVE_PAINTER if self.is_live else _SLOW_PAINTER).submit(self._timed, scene, width, height)
            asyncio.wrap_future(self._job).add_done_callback(lambda job: self.post_message(Painted(job)))
            self._await_answer(self._asked)

    def _timed(self, scene: Scene, width: int, height: int) -> tuple[Canvas, float]:
        started = time.thread_time()
        return self.picture(scene, width, height), time.thread_time() - started

    def _drop_job(self) -> None:
        """If it has not begun."""
        if self._job:
            self._job.cancel()

    def _await_answer(self, asked: Hashable) -> None:
        self._at_rest.clear()
        if asked != self._asked:
            self._drop_job()
        if asked != self._answered and not self._patience:
            self._patience = self.set_timer(_PATIENCE, self._say_working)

    def _say_working(self) -> None:
        if self._patience:  # a timer that has fired cannot be stopped, and the answer may have overtaken it
            self._answered = None
            self.put(notice("Working…", *self.size, self.scene.look))

    def _answer(self, canvas: Canvas, asked: Hashable, rest: float = 0.0) -> None:
        self._answered, self._rested_at = asked, time.monotonic() + min(max(rest, self.period), self.longest_rest)
        if self._patience:
            self._patience.stop()
            self._patience = None
        self.put(canvas)


class ParameterPane(Pane):
    """A picture of the chosen parameter."""

    def heading(self, scene: Scene) -> str:
        return f"{self.label} · {scene.parameter}" if scene.parameter else self.label
