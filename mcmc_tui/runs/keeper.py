"""Keeper: checkpoints a run to the user's file or, if it has none and is slow to redo, to an automatic copy."""

import time
from pathlib import Path
from typing import Protocol

from mcmc_tui.errors import InputError
from mcmc_tui.runs import recent
from mcmc_tui.trace import Trace

_SHORTEST_INTERVAL = 2.0
_WORK_FOR_EACH_SAVE = 19  # so that saving takes at most 5% of the time
_WORTH_A_COPY = 5.0  # seconds of sampling


class Keepable(Protocol):
    @property
    def seconds(self) -> float:
        """How long the run would take to redo."""

    def snapshot(self) -> Trace: ...

    def remark(self, *notes: str) -> None: ...


class Keeper:
    def __init__(self, ledger: Keepable, output: Path | None, overwrite: bool, autosave: bool) -> None:
        self._ledger, self._output, self._overwrite, self._autosave = ledger, output, overwrite, autosave
        self._copy: Path | None = None
        self._due = time.monotonic() + _SHORTEST_INTERVAL / 2
        self._saved = self._mark()
        self.saved_to: Path | None = None
        self.trouble: InputError | None = None  # with the latest checkpoint
        if output:
            from mcmc_tui.formats.atomic import check_writable

            check_writable(output, overwrite)

    def checkpoint(self) -> None:
        """Save if it is time to. A failure does not stop the run: the disk may have room later."""
        started = time.monotonic()
        if started >= self._due and self._save_changes():
            self._due = time.monotonic() + max(_SHORTEST_INTERVAL, _WORK_FOR_EACH_SAVE * (time.monotonic() - started))

    def finish(self) -> None:
        """Save what is new. If the user's file cannot take it, make an automatic copy, and say so."""
        self._save_changes()
        if not self.trouble:
            return
        if self._output:
            try:
                self._save_copy()
            except InputError:
                raise self.trouble from None
            raise InputError(f"{self.trouble} The run is saved in {self._copy} instead.", "output")
        self._ledger.remark(f"No automatic copy was kept. {self.trouble}")

    def save_as(self, path: Path, overwrite: bool) -> None:
        from mcmc_tui.formats import netcdf

        trace = self._ledger.snapshot()
        netcdf.save(trace, path, overwrite=overwrite)
        if path != self.saved_to:
            recent.remember(path, trace.info.title)
        self.saved_to = path

    def _mark(self) -> tuple[int, int | None]:
        trace = self._ledger.snapshot()
        return trace.rows, trace.info.planned_draws if trace.rows else None

    def _save_changes(self) -> bool:
        if not (self._output or (self._autosave and self._ledger.seconds >= _WORTH_A_COPY)):
            return False
        if (mark := self._mark()) == self._saved:
            return False
        try:
            if self._output:
                self.save_as(self._output, self._overwrite)
                self._overwrite = True  # from here on, the file is this run's own
            else:
                self._save_copy()
            self._saved, self.trouble = mark, None
        except InputError as error:
            self.trouble = error
        return True

    def _save_copy(self) -> None:
        self._copy = self._copy or recent.new_copy(self._ledger.snapshot().info.title)
        self.save_as(self._copy, overwrite=True)
        recent.trim_copies(spare=self._copy)
