"""Follow: a Source that reads a run's files, and goes on reading them while they grow.

It polls, because the file systems of clusters send no events.
"""

import time

from mcmc_tui.errors import InputError
from mcmc_tui.formats.loader import Loader, Paths
from mcmc_tui.formats.reader import NothingYet
from mcmc_tui.formats.selection import Patterns
from mcmc_tui.runs.growth import Growth
from mcmc_tui.runs.saved import attach_exact
from mcmc_tui.runs.source import Phase, Progress, Source

POLL_SECONDS = 0.25
_SECONDS_BETWEEN_REPORTS = 0.05
# A pass that takes longer than this shows as loading.
_SECONDS_UNNOTICED = 1.0


class Follow(Source):
    """With `watch`, `work` returns only when stopped, since a finished run may yet gain a chain or be run again."""

    def __init__(self, paths: Paths, parameters: Patterns = None, discard: int = 0, *, watch: bool = True) -> None:
        super().__init__()
        self._loader = Loader(paths, parameters, discard)
        self.paths = self._loader.paths
        self._watch = watch
        self._growth = Growth()
        self._progress = Progress(Phase.LOADING)
        self._reported: object = None
        self._has_loaded = self._is_in_trouble = False

    def progress(self) -> Progress:
        return Progress(Phase.FAILED, self._progress.done, self._progress.total) if self.error else self._progress

    def _fill(self) -> None:
        while not self._stopping.is_set():
            effort = time.thread_time()
            self.poll()
            if not self._watch:
                return
            longest = 60.0 if self._is_in_trouble else 2.0  # after a fault, a pass reads everything again
            # However costly the files are to look at, the wait keeps that to a small part of a core.
            self._stopping.wait(max(POLL_SECONDS, min(longest, 10 * (time.thread_time() - effort))))

    def poll(self) -> None:
        """Make one pass over the files."""
        try:
            self._read()
            self._is_in_trouble = False
        except InputError as error:
            if not (self._watch and (self._has_loaded or isinstance(error, NothingYet))):
                self._take_trace()
                raise
            # A rerun replaces its files one at a time, so what is wrong now may be right soon.
            self._is_in_trouble = True
            done = self.trace.rows // max(1, len(self.trace.chains))
            self._report(Progress(Phase.STOPPED if self._has_loaded else Phase.STARTING, done, remark=str(error)))

    def _read(self) -> None:
        started = reported = time.monotonic()
        for _ in self._loader.update():
            if self._stopping.is_set():
                self._report(Progress(Phase.STOPPED, self._progress.done, self._progress.total))
                return
            if (now := time.monotonic()) - reported > _SECONDS_BETWEEN_REPORTS:
                reported = now
                if not self._is_in_trouble and (not self._has_loaded or now - started > _SECONDS_UNNOTICED):
                    self._report_loading()
        self._has_loaded = True
        self._take_trace()
        self._growth.see(list(self._loader.readers.values()), time.time())
        self._report(self._growth.progress(self.trace, time.time()))

    def _report_loading(self) -> None:
        readers = self._loader.readers.values()
        if not self._has_loaded:
            self._take_trace()
        done, total = sum(reader.bytes_read for reader in readers), sum(reader.stamp.size for reader in readers)
        self._report(Progress(Phase.LOADING, done, total or None))

    def _take_trace(self) -> None:
        if self._loader.trace is not self.trace:
            attach_exact(self._loader.trace)
            self.trace = self._loader.trace

    def _report(self, progress: Progress) -> None:
        """Only of a change, so that an idle app draws nothing."""
        self._progress = progress
        state = (progress, self.trace, self.trace.rows, len(self.trace.chains), self.trace.info.notes)
        if state != self._reported:
            self._reported = state
            self.on_change()
