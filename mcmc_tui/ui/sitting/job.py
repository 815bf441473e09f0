"""Job: a Source at work in one thread, and its diagnostics in another."""

import threading
import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from mcmc_tui.diagnostics import Analysis, analyse
from mcmc_tui.errors import InputError
from mcmc_tui.runs.run import Run
from mcmc_tui.runs.saved import spec_of
from mcmc_tui.runs.source import Phase, Progress, Source
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.trace import Trace
from mcmc_tui.ui.scene import KeptRun

AT_REST = (Phase.DONE, Phase.STOPPED, Phase.FAILED)
_LEAST_REST = 0.5  # seconds between analyses of a growing run
_REST_RATIO = 12  # so that diagnostics take under a tenth of a core


def _nothing() -> None:
    pass


class Given(Source):
    """A Trace that is already whole."""

    def __init__(self, trace: Trace) -> None:
        super().__init__()
        self.trace = trace

    def progress(self) -> Progress:
        return Progress(Phase.DONE)

    def _fill(self) -> None:
        """There is nothing to add."""


class Job:
    def __init__(self, source: Source, spec: RunSpec | None = None, paths: Sequence[Path] = ()) -> None:
        self.source = source
        self._spec = spec
        self._recalled: tuple[object, RunSpec | None] = None, None
        self.paths = list(paths)  # that it was opened from
        self.analysis: Analysis | None = None
        self.on_change: Callable[[], None] = _nothing
        self.started_at = time.monotonic()
        self.working = False
        self._judged: tuple[int, int, bool] | None = None
        self._kept: KeptRun | None = None
        self._again = False
        self._retired = False
        self._lock = threading.Lock()
        self._grown = threading.Event()
        self._hurried = threading.Event()
        self._worker: threading.Thread | None = None
        changed = weakref.WeakMethod(self._changed)  # a cycle would hold a dropped run's draws until a full collection
        source.on_change = lambda: (changed() or _nothing)()

    @property
    def trace(self) -> Trace:
        return self.source.trace

    @property
    def spec(self) -> RunSpec | None:
        """Of a saved run too, if its target is built in. A user's model is never loaded unasked."""
        if isinstance(self.source, Run):
            return self.source.spec
        trace = self.trace
        if not self._spec and trace.info.spec != self._recalled[0]:
            self._recalled = trace.info.spec, None
            with suppress(InputError):
                self._recalled = trace.info.spec, spec_of(trace)
        return self._spec or self._recalled[1]

    @property
    def has_draws(self) -> bool:
        return any(chain.draws for chain in self.trace.chains)

    @property
    def growing(self) -> bool:
        """Whether more rows are due. Files are watched even when none are."""
        return self.working and not (self.paths and self.source.progress().phase in AT_REST)

    @property
    def judged(self) -> bool:
        """Whether the analysis is of all the rows, with no more due."""
        return not self.growing and (not self.trace.names or self._judged == self._state_of(self.trace, False))

    @property
    def model_file(self) -> Path | None:
        """The user's file that it samples, if it samples one."""
        target = self.spec and self.spec.target
        return Path(target.name) if target and target.fingerprint and Path(target.name).suffix else None

    def as_kept(self, label: str) -> KeptRun:
        """The same object for as long as nothing in it changes. Compare analyses a run that was cut short."""
        trace, analysis, kept = self.trace, self.analysis if self.judged else None, self._kept
        if not (kept and kept.label == label and kept.trace is trace and kept.analysis is analysis):
            kept = self._kept = KeptRun(label, trace, analysis)
        return kept

    def go(self) -> None:
        """Work the source: for the first time, or again once it has been given more to do."""
        with self._lock:
            self._again = True
            if not self._worker:
                threading.Thread(target=self._judge, name="diagnostics", daemon=True).start()
            if not self.working:
                self.working = True
                self._worker = threading.Thread(target=self._work, name="source")
                self._worker.start()

    def retire(self) -> None:
        """Stop, without waiting. What needs saving is saved by the time that `join` returns."""
        self._retired = True
        self.source.stop()
        self._grown.set()
        self._hurried.set()

    def join(self) -> None:
        if self._worker:
            self._worker.join()

    def _changed(self) -> None:
        if not self.growing:
            self._hurried.set()
        self._grown.set()
        self.on_change()

    def _work(self) -> None:
        while self._take_turn():
            try:
                self.source.work()
            except Exception as error:  # the other runs of the sitting must outlive it
                self.source.error = InputError(f"Stopped by {type(error).__name__}: {error}")
        self._changed()

    def _take_turn(self) -> bool:
        with self._lock:
            self.working, self._again = self._again and not self._retired, False
            return self.working

    def _state_of(self, trace: Trace, growing: bool) -> tuple[int, int, bool]:
        """What an analysis rests on. Snapshots of one Trace share their `columns`."""
        return id(trace.columns), trace.rows, growing and not trace.info.complete

    def _judge(self) -> None:
        while not self._retired:
            self._grown.wait()
            self._grown.clear()
            self._hurried.clear()
            growing, trace, started = self.growing, self.trace.snapshot(), time.thread_time()
            state = self._state_of(trace, growing)
            loading = self.source.progress().phase is Phase.LOADING and growing
            if state != self._judged and trace.names and not (loading or self._retired):
                self.analysis, self._judged = analyse(trace, growing=state[2]), state
                self.on_change()
                if growing:
                    self._hurried.wait(max(_LEAST_REST, _REST_RATIO * (time.thread_time() - started)))
