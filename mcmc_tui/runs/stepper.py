"""Stepper: one chain, taken a transition at a time. Workers record ahead, so that the next is already at hand."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_tui.diagnostics.summary import summarise_series
from mcmc_tui.errors import InputError
from mcmc_tui.marginal import Floats
from mcmc_tui.runs.executors import Workers
from mcmc_tui.runs.probe import Pair
from mcmc_tui.runs.recording import Batch, Cue, Take, record
from mcmc_tui.runs.spec import RunSpec
from mcmc_tui.samplers.state import row_of
from mcmc_tui.trace import ChainTrace

KEPT_NUMBERS = 4_000_000  # beyond this, the older half of the draws is forgotten
LENGTHS = ("proposal_scale", "step_size", "slice_width")  # the settings that give a sampler's step its length
_AHEAD = 24
_FEWEST_FOR_ESS = 20


class Errands:
    """Tasks in the workers' hands, one under each name. Only `on_done` is called from another thread."""

    def __init__(self, workers: Workers, on_done: Callable[[], object]) -> None:
        self._workers, self._on_done = workers, on_done
        self._out: dict[str, tuple[Future[Any], Callable[[Any], None]]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._out

    def __bool__(self) -> bool:
        return bool(self._out)

    def send(self, name: str, then: Callable[[Any], None], function: Callable[..., Any], *arguments: Any) -> None:
        self.drop(name)
        future = self._workers.submit(function, *arguments)
        self._out[name] = future, then
        future.add_done_callback(lambda _: self._on_done())

    def collect(self) -> None:
        """Hand on each result that has arrived. Raises what a task raised."""
        while name := next((name for name, (future, _) in self._out.items() if future.done()), None):
            future, then = self._out.pop(name)
            then(future.result())

    def drop(self, *names: str) -> None:
        for name in self._out.keys() & names:
            # Long enough for a compile to finish, which would otherwise only start again.
            self._workers.abandon(self._out.pop(name)[0], patience=60)

    def drop_all(self) -> None:
        self.drop(*self._out)


class Stepper:
    """One thread uses it, and calls `poll` after each `on_change`."""

    def __init__(self, cue: Cue, pair: Pair, workers: Workers, on_change: Callable[[], object]) -> None:
        self.take: Take | None = None  # the latest, which the counts include
        self.iterations = self.evaluations = self.divergences = 0
        self.ess = math.nan  # the lesser of the pair's
        self.error: InputError | None = None
        self._cue = self._take_cue = cue  # for the next batch, and for `take`
        self._pair, self.stride = pair, 1
        self._ahead: deque[Take] = deque()
        self._kept = ChainTrace(0, 0)
        self._accepted, self._tried, self._judged_at = 0.0, 0, 0
        self._errands = Errands(workers, on_change)
        self.poll()

    @property
    def spec(self) -> RunSpec:
        return self._cue.spec

    @property
    def taken_with(self) -> RunSpec:
        """The spec under which `take` was made, which may since have been tuned."""
        return self._take_cue.spec

    @property
    def journey(self) -> tuple[int, int]:
        """The row that has been reached, and the one at which recording begins."""
        return row_of(self._cue.state) if self._cue.state else 0, self._cue.row

    @property
    def length(self) -> float:
        """Of a step, as tuned by warmup or since."""
        return self._cue.length or (float(self.take.transition.events[0, 2]) if self.take else math.nan)

    @property
    def acceptance(self) -> float:
        """Since it was last tuned."""
        return self._accepted / self._tried if self._tried else math.nan

    @property
    def is_busy(self) -> bool:
        return bool(self._errands)

    def draws(self, most: int = KEPT_NUMBERS, *, but_last: bool = False) -> Floats:
        """Of the pair, so far, evenly thinned to at most `most`."""
        return thinned(self._kept.values[: -1 if but_last else None], most)[:, self._columns()]

    def poll(self) -> None:
        try:
            self._errands.collect()
        except InputError as error:
            self.fail(error)
        if not self.error and "takes" not in self._errands and len(self._ahead) <= _AHEAD // 2:
            count = _AHEAD if self._ahead else 2  # someone may be waiting for the first
            self._errands.send("takes", self._enter, record, self._cue, self._pair, count, self.stride)

    def advance(self) -> bool:
        """Go on to the next take, if it has arrived."""
        if not self._ahead:
            return False
        self._errands.drop("again")
        self.take = take = self._ahead.popleft()
        self._take_cue = self._cue._replace(state=take.transition.before)
        self.iterations += len(take.draws)
        self.evaluations += take.evaluations
        self.divergences += take.divergences
        self._accepted, self._tried = self._accepted + take.acceptance, self._tried + len(take.draws)
        self._keep(take.draws)
        self._judge()
        self.poll()
        return True

    def set_stride(self, stride: int) -> None:
        if stride != self.stride:
            self.stride = stride
            self._record_afresh()

    def set_pair(self, pair: Pair) -> None:
        if pair != self._pair:
            self._pair, self._judged_at, self.ess = pair, 0, math.nan
            self._record_afresh()
            if self.take:
                self._errands.send("again", self._reproject, record, self._take_cue, pair)
                self._judge()

    def tune(self, name: str, value: float) -> None:
        """Change a setting of the sampler from the next transition on. The walker stays where it is."""
        length = value if name in LENGTHS else self._cue.length
        self._cue = self._cue._replace(spec=self.spec.changed({name: value}), length=length)
        self._accepted, self._tried = 0.0, 0
        self._record_afresh()

    def fail(self, error: InputError) -> None:
        self.error = error
        self._ahead.clear()
        self.close()

    def close(self) -> None:
        self._errands.drop_all()

    def _columns(self) -> list[int]:
        return [self.take.names.index(name) for name in self._pair] if self.take else []

    def _enter(self, batch: Batch) -> None:
        self._ahead += batch.takes
        self._cue = self._cue._replace(state=batch.state, skip=0 if batch.takes else self._cue.skip)

    def _reproject(self, batch: Batch) -> None:
        assert self.take
        self.take = replace(self.take, transition=batch.takes[0].transition)

    def _record_afresh(self) -> None:
        """What was recorded ahead no longer holds."""
        if self.take or self._ahead:
            self._cue = self._cue._replace(state=self.take.after if self.take else self._ahead[0].transition.before)
        self._ahead.clear()
        self._errands.drop("takes")
        self.poll()

    def _keep(self, draws: Floats) -> None:
        if not self._kept.rows or self._kept.values.size > KEPT_NUMBERS:
            newer = self._kept.values[self._kept.rows // 2 :].reshape(-1, draws.shape[1])
            self._kept, draws = ChainTrace(draws.shape[1], 0), np.vstack([newer, draws])
        self._kept.append(draws)

    def _judge(self) -> None:
        if self.iterations >= max(_FEWEST_FOR_ESS, 1.1 * self._judged_at) and "ess" not in self._errands:
            self._judged_at = self.iterations
            self._errands.send("ess", self._note_ess, _least_ess, self.draws())

    def _note_ess(self, ess: float) -> None:
        self.ess = ess
        self._judge()


def thinned(draws: Floats, most: int) -> Floats:
    """By a power of two, so that as draws are added, the same ones stay."""
    return draws[:: 1 << (max(len(draws) - 1, 0) // max(most, 1)).bit_length()]


def _least_ess(draws: Floats) -> float:
    return float(np.min([summarise_series([column]).ess_bulk[0] for column in draws.T]))
