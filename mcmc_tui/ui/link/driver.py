"""Textual's terminal driver, with its output passed through the Mirror and paced by the Flow."""

import asyncio
import os
import queue
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from textual import events
from textual.drivers.linux_driver import LinuxDriver
from textual.geometry import Size
from textual.message import Message

from mcmc_tui.ui.link.flow import WINDOW, Flow
from mcmc_tui.ui.link.mirror import MOVE, Cell, Mirror

_ASK_POSITION = "\x1b[6n"
_SYNC_START, _SYNC_END = "\x1b[?2026h", "\x1b[?2026l"
_RETRY = 0.01  # seconds between looks at a link that is full
_LAST_RECEIPTS = 0.7  # seconds to wait for them on the way out


class Wire:
    """The terminal as a file that outlives a hang-up, so that the run can still be saved."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self.written = 0

    def write(self, text: str) -> None:
        data = rest = text.encode(errors="replace")
        with suppress(OSError):
            while rest:
                rest = rest[os.write(self._descriptor, rest) :]
        self.written += len(data)

    def flush(self) -> None:
        """Nothing is buffered."""


class LinkDriver(LinuxDriver):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._wire = self._file = Wire(sys.stdout.fileno())  # type: ignore[assignment]
        self._queued = 0
        self._mirror = Mirror()
        self._flow = Flow(os.environ)
        self._receipts: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._retry: asyncio.TimerHandle | None = None
        self._synchronised = False
        self._showing = self._is_due = False

    @property
    def delay(self) -> float:
        """Seconds to wait before drawing another frame of a live view."""
        return max(self._flow.delay, _RETRY if self._mirror.behind else 0.0)

    def resized(self, size: Size) -> None:
        self._mirror.resize(*size)

    def write(self, data: str) -> None:
        if MOVE.match(data):
            self._mirror.paint(data)
            self._send_changes()
        elif data in (_SYNC_START, _SYNC_END):
            self._synchronised = True
        else:
            self._enqueue(data)

    def put(self, x: int, y: int, cells: Iterable[Cell]) -> None:
        """Cells that Textual need not render. All that are put in one turn of the loop go out together."""
        self._mirror.put(x, y, cells)
        if not self._is_due:
            self._is_due = True
            self._loop.call_soon(self._send_changes)

    def start_application_mode(self) -> None:
        super().start_application_mode()
        # Through the loop, every signal wakes it. An idle app has no timer that would.
        if callable(on_resize := signal.getsignal(signal.SIGWINCH)):
            self._loop.add_signal_handler(signal.SIGWINCH, on_resize, signal.SIGWINCH, None)
        self._showing = True
        self.resized(Size(*self._get_terminal_size()))

    def disable_input(self) -> None:
        """First collect the receipts on their way, or the shell would take them for typing."""
        deadline = time.monotonic() + _LAST_RECEIPTS
        with suppress(queue.Empty):
            while self._showing and self._flow.in_flight:
                self._receipts.get(timeout=max(0.0, deadline - time.monotonic()))
                self._flow.received()
        self._showing = False
        super().disable_input()

    def run_input_thread(self) -> None:
        while True:
            # A terminal that is not UTF-8 sends bytes that mean nothing here; one that hung up sends none.
            with suppress(UnicodeDecodeError):
                with suppress(OSError):
                    super().run_input_thread()
                return

    def process_message(self, message: Message) -> None:
        if isinstance(message, events.CursorPosition):
            self._receipts.put(None)
            if self._mirror.behind:
                self._loop.call_soon_threadsafe(self._send_changes)
        else:
            super().process_message(message)

    def _send_changes(self) -> None:
        self._is_due = False
        while not self._receipts.empty():
            self._receipts.get()
            self._flow.received()
        if self._retry:
            self._retry.cancel()
        if not self._showing:
            return
        room = WINDOW - max(self._flow.in_flight, self._queued - self._wire.written)
        if room >= WINDOW // 4 and (changes := self._mirror.take(room)):
            receipt = self._flow.wants_receipts
            changes = _SYNC_START + changes + _SYNC_END if self._synchronised else changes
            self._flow.sent(self._enqueue(changes + _ASK_POSITION * receipt), receipt=receipt)
        if self._mirror.behind:
            self._retry = self._loop.call_later(_RETRY, self._send_changes)

    def _enqueue(self, data: str) -> int:
        size = len(data.encode(errors="replace"))
        self._queued += size
        super().write(data)
        return size
