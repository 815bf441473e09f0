"""Run: one of our own runs, from its first draw to its last, with its pace and its pauses."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from mcmc_tui.engine.cache import is_cached
from mcmc_tui.runs.crew import Crew
from mcmc_tui.runs.enough import has_enough, next_look
from mcmc_tui.runs.executors import Inline, Workers
from mcmc_tui.runs.keeper import Keeper
from mcmc_tui.runs.ledger import Ledger
from mcmc_tui.runs.source import Phase, Progress, Source
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.samplers import SAMPLERS
from mcmc_tui.text import duration
from mcmc_tui.trace import Trace

_FRAME = 0.045  # seconds between the rows that a paced run reveals
_LEAD = 2.0  # seconds' worth of rows that a paced run makes ahead, so that workers are seldom troubled
_QUIET = 10.0  # seconds without a draw before a model is suspected of hanging


class Run(Source):
    """`trace` is a snapshot, replaced as the run grows. Pace and pauses change when rows appear, never the rows."""

    def __init__(
        self,
        spec: RunSpec,
        workers: Workers,
        *,
        output: Path | None = None,
        overwrite: bool = False,
        autosave: bool = False,
        pace: float | None = None,
        until_ess: float | None = None,
        earlier: Trace | None = None,
        build: str | None = None,
    ) -> None:
        super().__init__()
        self.spec, self._pace, self._paused, self._until_ess = spec, pace, False, until_ess
        self._ledger = Ledger(spec, earlier)
        self._keeper = Keeper(self._ledger, output, overwrite, autosave)
        self._crew = Crew(spec, workers, self._ledger, build)
        self._shown = float(self._made(max))
        self._look_at = next_look(self._made(max) - spec.warmup)
        self._compiles = spec.engine == "numba" and not (
            spec.is_built_in and is_cached(SAMPLERS[spec.sampler].transition)
        )
        self._silences: dict[int, float] = {}
        self._ledger.describe(spec, until_ess)
        self.trace = self._ledger.snapshot()

    @property
    def workers(self) -> Workers:
        return self._crew.workers

    @property
    def pace(self) -> float | None:
        """Rows a second for each chain, or None for as fast as they come."""
        return self._pace

    @pace.setter
    def pace(self, pace: float | None) -> None:
        self._pace = pace
        self._crew.wake()

    @property
    def paused(self) -> bool:
        return self._paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._paused = paused
        self._crew.wake()

    @property
    def saved_to(self) -> Path | None:
        return self._keeper.saved_to

    def extend(self, draws: int) -> None:
        """Go on to `draws` a chain in all. If `work` has returned, call it again."""
        spec = self.spec.changed({"draws": max(draws, self.spec.draws)})
        spec.require_memory(len(self.trace.names))
        self.spec, self._until_ess = spec, None
        self._ledger.describe(spec)
        self._stopping.clear()
        self._crew.wake()

    def save(self, path: Path, overwrite: bool = False) -> None:
        self._keeper.save_as(path, overwrite)

    def stop(self) -> None:
        super().stop()
        self._crew.wake()

    def progress(self) -> Progress:
        trace, total = self.trace, self.spec.rows
        done = trace.rows // self.spec.chains
        seconds_left = None
        if done and (seconds := trace.info.sampling_seconds) and not self._until_ess:
            seconds_left = (total - done) * max(seconds / max(self._made(min), done), 1 / (self._pace or math.inf))
        return Progress(self._phase(done), done, total, seconds_left, self._remark())

    def _fill(self) -> None:
        try:
            self._sample()
        finally:
            self._crew.dismiss()
            self._silences = {}
            try:
                self._keeper.finish()
            finally:
                self.trace = self._ledger.snapshot()

    def _sample(self) -> None:
        moment = time.monotonic()
        while not self._stopping.is_set() and min(self._shown, self._made(min)) < self.spec.rows:
            paused = self._paused
            if not paused:
                self._crew.send(self._goal())
            is_revealing = self._pace and not paused and self._shown < self._made(max)
            self._crew.receive(_FRAME if is_revealing else 0.5 if self._crew.is_busy or not paused else None)
            before, moment = moment, time.monotonic()
            self._stop_if_enough()
            self._reveal(0.0 if paused else min(moment - before, 4 * _FRAME))
            self._keeper.checkpoint()

    def _goal(self) -> int:
        goal = min(self.spec.rows, self.spec.warmup + self._look_at) if self._until_ess else self.spec.rows
        if pace := self._pace:
            stride = math.ceil(pace * _LEAD / 2)
            return min(goal, (int(self._shown) // stride + 2) * stride)
        return goal

    def _stop_if_enough(self) -> None:
        if not self._until_ess or self._made(min) < min(self.spec.rows, self.spec.warmup + self._look_at):
            return
        wanted, draws = self._until_ess, self._made(min) - self.spec.warmup
        if has_enough(self._ledger.snapshot(), wanted):
            self._ledger.remark(f"Every parameter reached an ESS of {wanted:,.0f} at {draws:,} draws a chain.")
        elif draws >= self.spec.draws:
            self._ledger.remark(
                f"An ESS of {wanted:,.0f} was not reached within the ceiling of {draws:,} draws a chain."
            )
        else:
            self._look_at = next_look(draws + 1)
            return
        self.spec, self._until_ess = replace(self.spec, draws=draws), None
        self._ledger.describe(self.spec)

    def _reveal(self, seconds: float) -> None:
        if not self._paused:
            pace = self._pace
            self._shown = min(self._made(max), self._shown + pace * seconds if pace else math.inf)
        self._silences = self._crew.silences()
        self.trace = self._ledger.snapshot(int(self._shown))
        self.on_change()

    def _made(self, which: Callable[[Iterable[int]], int]) -> int:
        return which(chain.rows for chain in self._ledger.chains)

    def _phase(self, done: int) -> Phase:
        if self.error:
            return Phase.FAILED
        if done >= self.spec.rows:
            return Phase.DONE
        if self._stopping.is_set():
            return Phase.STOPPED
        if self._paused:
            return Phase.PAUSED
        if not self._crew.is_ready:
            return Phase.COMPILING if self._compiles else Phase.STARTING
        return Phase.WARMUP if done < self.spec.warmup else Phase.SAMPLING

    def _remark(self) -> str:
        if trouble := self._keeper.trouble:
            return f"The last checkpoint failed. {trouble}"
        chain, seconds = max(self._silences.items(), key=lambda item: item[1], default=(0, 0.0))
        if self.spec.is_built_in or seconds < _QUIET:
            return ""
        if self._crew.has_opened(chain):
            return f"Chain {chain + 1} has made no draw for {duration(seconds)}: the model may be hanging."
        return f"The model has been loading for {duration(seconds)}: it is slow to compile, or hanging."


def sample_here(spec: RunSpec, build: str | None = None) -> Trace:
    """Sample in the calling thread. Runs given the same `build` share one build of a user's model."""
    run = Run(spec, Inline(), build=build)
    run.work()
    if run.error:
        raise run.error
    return run.trace
