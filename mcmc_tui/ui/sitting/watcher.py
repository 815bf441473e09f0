"""Watcher: says when a model's files have been saved. It polls, as cluster file systems send no events."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mcmc_tui.errors import InputError
from mcmc_tui.targets.user import source_files

_POLL = 0.2  # seconds

Stamp = tuple[int, int, int] | None


class Watcher:
    def __init__(self, model: Path, on_saved: Callable[[], None]) -> None:
        self.model = model
        self._on_saved = on_saved
        self._files = [model]
        self._stopping = threading.Event()
        self._find_files()
        threading.Thread(target=self._watch, args=(self._stamps(),), name="watcher", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def _watch(self, reported: list[Stamp]) -> None:
        before = reported
        while not self._stopping.wait(_POLL):
            now = self._stamps()
            # An editor may save in several steps, and take the file away for a moment.
            if now == before != reported and now[self._files.index(self.model)]:
                self._find_files()
                reported = now = self._stamps()
                self._on_saved()
            before = now

    def _find_files(self) -> None:
        if self.model.suffix == ".py":
            with suppress(InputError):  # the rerun reports it
                self._files = [self.model, *source_files(self.model)]

    def _stamps(self) -> list[Stamp]:
        return [_stamp(path) for path in self._files]


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
