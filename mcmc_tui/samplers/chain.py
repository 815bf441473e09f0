"""One chain, advanced in chunks. Its draws depend on its seed alone, not on how it is chunked or where it runs."""

import math
from typing import NamedTuple

import numpy as np

from mcmc_tui.errors import ModelError
from mcmc_tui.marginal import Floats
from mcmc_tui.samplers import state
from mcmc_tui.samplers.density import OUTCOME
from mcmc_tui.samplers.estimators import Window
from mcmc_tui.samplers.program import Program
from mcmc_tui.samplers.state import State
from mcmc_tui.samplers.walker import Rows

_START_ATTEMPTS = 200
_WINDOW_NUMBERS = 1_000_000  # a longer window is thinned to about this many numbers
_OUTCOME_FIELDS = list(OUTCOME.names or ())


class Block(NamedTuple):
    """Consecutive rows for a Trace, all warmup or all draws."""

    values: Floats
    statistics: Floats
    failures: dict[int, Floats]  # by the chain's row
    is_warmup: bool
    first_row: int


class Chain:
    """A row is one iteration of warmup, or `thin` iterations after it."""

    def __init__(self, program: Program, seed: int, index: int, warmup: int, thin: int) -> None:
        self.program, self.warmup, self.thin = program, warmup, thin
        self.sampler = program.new_sampler()
        self.walker = program.new_walker()
        # The same stream as SeedSequence(seed).spawn(chains)[index].
        self.rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(index,)))
        self.row = 0
        self.fault: ModelError | None = None
        self._windows = self.sampler.windows(warmup)
        self._positions: list[Floats] = []  # the present window, in pieces
        self._gradients: list[Floats] = []
        self._columns = [_OUTCOME_FIELDS.index("evaluations" if s.startswith("n_") else s) for s in program.statistics]

    def start(self) -> None:
        """Find a point where the density and its gradient are finite, and set the sampler up there."""
        model, point = self.program.model, self.walker.point
        for attempt in range(_START_ATTEMPTS):
            point.position[:] = model.start(self.rng, model.dimension, attempt)
            point.level.log_density = math.nan  # asks the kernel to evaluate it
            self._run(self.program.new_rows(0))
            if self.fault:
                raise self.fault
            if math.isfinite(point.level.log_density) and np.isfinite(point.gradient).all():
                self.walker = self.walker._replace(metric=self.sampler.begin(self.walker, self.rng, self.warmup))
                return
        fault = f"the log density was {point.level.log_density}"
        if math.isfinite(point.level.log_density):
            fault = "the gradient was not finite"
        raise ModelError(
            f"No finite starting point in {_START_ATTEMPTS} tries: at the last, {fault}. "
            "Declare the parameters' bounds, or give `initial`, a point where the density is finite."
        )

    def advance(self, most: int) -> Block:
        """Up to `most` rows, stopping where the tuning changes. If the model raised, `fault` says why."""
        is_warmup = self.row < self.warmup
        start, end = next((span for span in self._windows if self.row < span[1]), (self.warmup, self.warmup))
        is_collecting = start <= self.row < end
        count = min(most, (end if is_collecting else start) - self.row) if is_warmup else most
        rows = self.program.new_rows(count, gradients=is_collecting and self.sampler.needs_gradient)
        filled = self._run(rows)
        block = self._block(rows, filled, is_warmup)
        if is_collecting and not self.fault:
            self._collect(rows, start, end)
        self.row += filled
        if is_warmup and self.row == self.warmup:
            self.sampler.end_warmup(self.walker)
        return block

    def snapshot(self) -> State:
        arrays = state.capture(self.walker, self.sampler, self.rng)
        return arrays | {
            "row": np.array([self.row]),
            "window_positions": self._joined(self._positions),
            "window_gradients": self._joined(self._gradients),
        }

    def restore(self, saved: State) -> None:
        self.walker = state.restore(saved, self.walker, self.sampler, self.rng)
        self.row = state.row_of(saved)
        shape = -1, self.program.model.dimension
        self._positions, self._gradients = (
            [saved[f"window_{part}"].reshape(shape)] for part in ("positions", "gradients")
        )

    def confirm_density(self) -> None:
        """Refuse a restored state at whose point the model now gives another density, as when its data changed."""
        saved, level = self.snapshot(), self.walker.point.level
        former, level.log_density = level.log_density, math.nan
        self._run(self.program.new_rows(0))
        if not math.isclose(level.log_density, former, rel_tol=1e-9, abs_tol=1e-9):
            raise ModelError(
                f"The model's log density at the last draw was {former:.10g} and is now {level.log_density:.10g}. "
                "If its data has changed, restore it or start a new run."
            )
        self.restore(saved)

    def _run(self, rows: Rows) -> int:
        is_warmup = self.row < self.warmup
        with np.errstate(all="ignore"):
            filled = self.program.kernel(
                self.walker, self.sampler.workspace, self.rng, rows, 1 if is_warmup else self.thin, is_warmup
            )
        if self.walker.density.outcome.raised:
            self.fault = self._explain_exception()
        return filled

    def _block(self, rows: Rows, filled: int, is_warmup: bool) -> Block:
        model = self.program.model
        outcomes = rows.outcomes.view(np.float64).reshape(-1, len(_OUTCOME_FIELDS))[:filled]
        divergent = np.flatnonzero(outcomes[:, _OUTCOME_FIELDS.index("diverging")])
        failures = model.reported(rows.failures[divergent]) if len(divergent) else ()
        by_row = dict(zip((divergent + self.row).tolist(), failures, strict=True))
        return Block(model.reported(rows.positions[:filled]), outcomes[:, self._columns], by_row, is_warmup, self.row)

    def _collect(self, rows: Rows, start: int, end: int) -> None:
        """Add to the window, and retune if that completes it."""
        capacity = min(max(_WINDOW_NUMBERS // self.program.model.dimension, 64), 512)
        stride = math.ceil((end - start) / capacity)
        picked = slice((start - self.row) % stride, None, stride)
        self._positions.append(np.ascontiguousarray(rows.positions[picked]))
        self._gradients.append(np.ascontiguousarray(rows.gradients[picked]))
        if self.row + len(rows.positions) == end:
            window = Window(self._joined(self._positions), self._joined(self._gradients), end - start)
            with np.errstate(all="ignore"):
                metric = self.sampler.retune(self.walker, window)
            self.walker = self.walker._replace(metric=metric)
            self._positions, self._gradients = [], []

    def _joined(self, pieces: list[Floats]) -> Floats:
        return np.concatenate([np.empty((0, self.program.model.dimension)), *filter(len, pieces)])

    def _explain_exception(self) -> ModelError:
        """The kernel knows only where the model raised, so call it there again to learn what."""
        model, position = self.program.model, self.walker.density.failed_at.copy()
        error: Exception = RuntimeError("an exception that did not recur at the same point")
        try:
            self.program.function(position, np.zeros(model.dimension), self.walker.density.data)
        except Exception as raised:
            error = raised
        except SystemExit:
            error = RuntimeError("the model called exit()")
        return ModelError(model.explain(error, position) if model.explain else f"The model raised {error!r}.")
