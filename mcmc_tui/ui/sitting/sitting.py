"""Sitting: the run in hand, the earlier ones kept for Compare, and the sweep."""

import ctypes
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from mcmc_tui.memory import available_bytes
from mcmc_tui.runs.executors import Workers
from mcmc_tui.runs.files import Files
from mcmc_tui.runs.run import Run
from mcmc_tui.runs.source import Source
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.runs.start import start
from mcmc_tui.runs.sweep import Sweep
from mcmc_tui.targets import TARGETS
from mcmc_tui.trace import Trace
from mcmc_tui.ui.scene import KeptRun
from mcmc_tui.ui.sitting.job import Given, Job
from mcmc_tui.ui.sitting.labels import labels
from mcmc_tui.ui.sitting.pace import watchable
from mcmc_tui.ui.sitting.watcher import Watcher

# A run to start, draws in memory, files to read and follow, or nothing: a panel will start the first run.
Opening = RunSpec | Trace | Files | None

MOST_KEPT = 8
_COMPARED = 4


class Sitting:
    def __init__(self, workers: Workers, on_change: Callable[[], None], on_model_saved: Callable[[], None]) -> None:
        """Both callbacks are called from other threads."""
        self.workers = workers
        self.on_change = on_change
        self._on_model_saved = on_model_saved
        self._watcher: Watcher | None = None
        self.job = Job(Given(Trace([])))
        self.files = Files(())  # the last that were opened
        self.kept: list[Job] = []  # oldest first
        self.sweep: Sweep | None = None
        self.pace: float | None = None
        self._pace_chosen = False
        self._retiring: list[Job] = []
        self._errands: list[threading.Thread] = []

    @property
    def run(self) -> Run | None:
        """The source in hand, if it is one of our own samplers at work."""
        return self.job.source if isinstance(self.job.source, Run) else None

    @property
    def shown(self) -> Job:
        """The job in hand, unless it failed before its first row and there is an earlier one to look at."""
        failed = self.job.source.error and not self.job.trace.rows
        return self.kept[-1] if failed and self.kept else self.job

    @property
    def busy(self) -> bool:
        return not self.job.judged or any(errand.is_alive() for errand in self._errands)

    def begin(self, spec: RunSpec) -> None:
        spec = _by_its_own_name(spec)
        self.adopt(start(spec, self.workers, autosave=True), spec)

    def open(self, files: Files) -> None:
        from mcmc_tui.runs.follow import Follow  # the readers would slow the first paint

        self.files = files
        self.adopt(Follow(files.paths, files.parameters or None, files.discard), paths=files.paths)

    def open_up(self, opening: Opening) -> None:
        if isinstance(opening, RunSpec):
            self.begin(opening)
        elif isinstance(opening, Trace):
            self.adopt(Given(opening))
        elif opening:
            self.open(opening)

    def adopt(self, source: Source, spec: RunSpec | None = None, paths: Sequence[Path] = ()) -> None:
        """Make `source` the one in hand, and set it to work."""
        earlier, self.job = self.job, Job(source, spec, paths)
        self.job.on_change = self.on_change
        self._retire(earlier)
        self.go_on()
        self._watch(self.job.model_file)

    def go_on(self) -> None:
        """Work the job in hand, at the user's pace or else at one that suits its length."""
        if self.run:
            self.run.pace = self.pace = self.pace if self._pace_chosen else watchable(self.run.spec)
        self.job.go()

    def set_pace(self, pace: float | None) -> None:
        self.pace, self._pace_chosen = pace, True
        if self.run:
            self.run.pace = pace

    def begin_sweep(self, sweep: Sweep) -> None:
        if self.sweep:
            self.sweep.stop()
        self.sweep, sweep.on_change = sweep, self.on_change
        self.aside(lambda: sweep.work(self.workers))

    def aside(self, errand: Callable[[], object]) -> None:
        """Do something slow in a thread, which `close` waits for."""
        self._errands = [thread for thread in self._errands if thread.is_alive()]
        self._errands.append(threading.Thread(target=errand, name="errand"))
        self._errands[-1].start()

    def for_compare(self) -> tuple[str, tuple[KeptRun, ...]]:
        """The label of the run that is shown, and the others."""
        jobs = [*(job for job in self.kept if job is not self.shown), self.shown]
        *named, label = labels(jobs, jobs)[:-_COMPARED] + labels(jobs[-_COMPARED:], jobs)
        return label, tuple(job.as_kept(name) for name, job in zip(named, jobs, strict=False))

    def stop(self) -> None:
        self.job.retire()
        self._watch(None)
        if self.sweep:
            self.sweep.stop()

    def close(self) -> None:
        """Stop all work, and wait until what needs saving is saved."""
        self.stop()
        working: list[Job | threading.Thread] = [*self._retiring, self.job, *self._errands]
        for work in working:
            work.join()

    def _watch(self, model: Path | None) -> None:
        if self._watcher:
            self._watcher.stop()
        self._watcher = Watcher(model, self._on_model_saved) if model else None

    def _retire(self, job: Job) -> None:
        job.retire()
        self._retiring = [other for other in (*self._retiring, job) if other.working]
        if job.has_draws:
            self.kept = [*(other for other in self.kept if not _repeats(other, job)), job][-MOST_KEPT:]
        while len(self.kept) > 1 and sum(map(_size, self.kept)) > available_bytes() / 2:
            del self.kept[0]
        _give_back_memory()


def _give_back_memory() -> None:
    """Each run has new threads, and glibc keeps what they free in a pool for each."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _by_its_own_name(spec: RunSpec) -> RunSpec:
    """Centered eight schools with `centering` at 0 is the non-centered target, and should be called so."""
    twins = (target for target in TARGETS.values() if target.build is spec.target.build)
    fitting = (twin for twin in twins if all(spec.settings[each.name] == each.default for each in twin.settings))
    return replace(spec, target=next(fitting, spec.target))


def _repeats(earlier: Job, later: Job) -> bool:
    """Whether `later` holds the very draws of `earlier`. A user's model may have read other data."""
    if not (earlier.spec and later.spec) or later.spec.target.fingerprint:
        return False
    return earlier.spec.as_json() == later.spec.as_json() and earlier.trace.rows <= later.trace.rows


def _size(job: Job) -> int:
    return sum(chain.values.nbytes + chain.statistics.nbytes for chain in job.trace.chains)
