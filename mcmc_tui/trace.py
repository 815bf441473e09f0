"""Trace: the draws of a run and what the sampler said about each, by chain.

One thread appends and any number read. A row never changes once appended, so a reader that
needs lengths to hold still takes `Trace.snapshot()`, which copies no draws.
"""

import copy
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcmc_tui.marginal import Floats, Marginal
from mcmc_tui.settings import Value

# Per-draw statistics, under ArviZ's names where it has one. A Trace holds any subset.
STATISTICS = {
    "lp": "log density",
    "acceptance_rate": "acceptance probability of the transition",
    "step_size": "step size or proposal scale",
    "n_steps": "gradient evaluations since the row before",
    "n_evaluations": "density evaluations since the row before, for samplers without gradients",
    "tree_depth": "doublings of the trajectory",
    "diverging": "1 if the transition diverged",
    "energy": "Hamiltonian at the draw",
    "left_support": "proposals or trajectories that met a log density of -inf",
    "non_finite": "proposals or trajectories that met NaN or +inf",
}


@dataclass
class RunInfo:
    """What is known of the run behind a Trace. None means unknown."""

    title: str = ""
    software: str = ""  # "mcmc-tui", "CmdStan", "emcee", ...
    sampler: str | None = None
    seed: int | None = None
    thin: int = 1
    planned_warmup: int | None = None  # rows a chain, once finished
    planned_draws: int | None = None
    sampling_seconds: float | None = None  # wall time of warmup and draws
    # The settings in force, under our names (target_accept, max_depth, metric, ...), whoever sampled.
    settings: dict[str, Value] = field(default_factory=dict)
    complete: bool = True  # false while it grows, and after an interruption
    dependent_chains: bool = False  # the walkers of an ensemble
    notes: list[str] = field(default_factory=list)  # remarks for the user, a sentence each
    spec: dict[str, Any] | None = None  # for our own runs, the RunSpec as JSON values
    exact: Callable[[str], Marginal | None] | None = None  # never stored in a file


class ChainTrace:
    """The rows of one chain: first `warmup` rows of warmup, then the draws."""

    def __init__(self, parameters: int, statistics: int) -> None:
        self._values = np.empty((0, parameters))
        self._statistics = np.empty((0, statistics))
        self.rows = 0
        self.warmup = 0
        # For a divergent row, the parameters where the integrator failed: the start of the step that blew up.
        self.failures: dict[int, Floats] = {}
        # Facts about the tuned sampler as JSON values, such as tempering's swap_rates.
        self.tuning: dict[str, Any] = {}
        # What a sampler needs to go on from the last row: plain numeric arrays by name.
        self.state: dict[str, NDArray[Any]] | None = None
        # Earlier states, oldest first, from which a divergence is quick to replay. Never stored in a file.
        self.landmarks: list[dict[str, NDArray[Any]]] = []

    @property
    def draws(self) -> int:
        return self.rows - self.warmup

    @property
    def capacity(self) -> int:
        return len(self._values)

    @property
    def values(self) -> Floats:
        """Row x parameter, warmup included."""
        rows = self.rows  # read first: the buffer grows before the count does
        return self._values[:rows]

    @property
    def statistics(self) -> Floats:
        """Row x statistic, warmup included."""
        rows = self.rows
        return self._statistics[:rows]

    def head(self, rows: int | None) -> ChainTrace:
        head = copy.copy(self)
        if rows is not None and rows < head.rows:
            head.rows, head.warmup, head.state = rows, min(head.warmup, rows), None
            head.failures = {row: point for row, point in head.failures.items() if row < rows}
        return head

    def reserve(self, rows: int) -> None:
        """Make room for `rows` in all. Room that stays unused is never touched, so costs no memory."""
        if rows > self.capacity:
            self._values = _enlarged(self.values, rows)
            self._statistics = _enlarged(self.statistics, rows)

    def append(self, values: ArrayLike, statistics: ArrayLike | None = None, *, warmup: int = 0) -> None:
        """Add rows, of which the first `warmup` are warmup."""
        values = np.asarray(values)
        start, end = self.rows, self.rows + len(values)
        if warmup and self.draws:
            raise ValueError("warmup rows cannot follow draws")
        if end > self.capacity:
            self.reserve(max(end, start + start // 2))
        self._values[start:end] = values
        self._statistics[start:end] = np.nan if statistics is None else statistics
        # One update, so that no reader sees warmup rows counted as draws.
        self.__dict__.update(rows=end, warmup=self.warmup + warmup)


def _enlarged(rows: Floats, capacity: int) -> Floats:
    buffer = np.empty((capacity, rows.shape[1]))
    buffer[: len(rows)] = rows
    return buffer


class Trace:
    """Chains may differ in length, and may be empty."""

    def __init__(
        self, names: Iterable[str], statistics: Iterable[str] = (), chains: int = 0, info: RunInfo | None = None
    ) -> None:
        self.names = list(names)
        self.statistic_names = list(statistics)
        self.info = info or RunInfo()
        self.columns = {name: column for column, name in enumerate(self.names)}
        self.chains: list[ChainTrace] = []
        for _ in range(chains):
            self.add_chain()

    @classmethod
    def from_arrays(
        cls,
        draws: Sequence[ArrayLike] | NDArray[Any],
        names: Iterable[str] | None = None,
        statistics: Mapping[str, Sequence[ArrayLike] | NDArray[Any]] | None = None,
        *,
        warmup: int = 0,
        info: RunInfo | None = None,
    ) -> Trace:
        """From chain x row x parameter, and statistics of chain x row. The first `warmup` rows are warmup."""
        chains = [np.asarray(chain, dtype=float) for chain in draws]
        statistics = statistics or {}
        trace = cls(unnamed(chains[0].shape[1]) if names is None else names, statistics, len(chains), info)
        for index, (chain, values) in enumerate(zip(trace.chains, chains, strict=True)):
            columns = [np.asarray(statistic[index]) for statistic in statistics.values()]
            chain.append(values, np.column_stack(columns) if columns else None, warmup=min(warmup, len(values)))
        return trace

    def add_chain(self) -> ChainTrace:
        self.chains.append(ChainTrace(len(self.names), len(self.statistic_names)))
        return self.chains[-1]

    def snapshot(self, rows: int | None = None) -> Trace:
        """The Trace as it is now, or its first `rows`, to read while this one grows. Do not append to it."""
        frozen = copy.copy(self)
        frozen.info = copy.copy(self.info)
        frozen.chains = [chain.head(rows) for chain in self.chains]
        return frozen

    @property
    def rows(self) -> int:
        """Rows of all chains together. It rises whenever the Trace grows."""
        return sum(chain.rows for chain in self.chains)

    @property
    def draws(self) -> int:
        """Kept draws of the shortest chain."""
        return min((chain.draws for chain in self.chains), default=0)

    def parameter(self, name: str, *, warmup: bool = False) -> list[Floats]:
        """A view for each chain, at its own length."""
        column = self.columns[name]
        return [chain.values[0 if warmup else chain.warmup :, column] for chain in self.chains]

    def statistic(self, name: str, *, warmup: bool = False) -> list[Floats] | None:
        """A view for each chain, or None if the sampler does not report `name`."""
        if name not in self.statistic_names:
            return None
        column = self.statistic_names.index(name)
        return [chain.statistics[0 if warmup else chain.warmup :, column] for chain in self.chains]

    def total(self, name: str, *, warmup: bool = False) -> int | None:
        """The sum of a counting statistic over all chains."""
        chains = self.statistic(name, warmup=warmup)
        return None if chains is None else int(sum(chain.sum(where=np.isfinite(chain)) for chain in chains))

    def exact(self, name: str) -> Marginal | None:
        return self.info.exact(name) if self.info.exact else None


def unnamed(count: int) -> list[str]:
    return element_names("x", (count,))


def element_names(name: str, shape: Sequence[int], labels: Sequence[Sequence[str] | None] = ()) -> list[str]:
    """`m[1,1]`, `m[1,2]`, ... in row-major order. An axis with `labels` uses them in place of 1, 2, ..."""
    if not shape:
        return [name]
    axes = [given or range(1, size + 1) for size, given in zip(shape, labels or [None] * len(shape), strict=True)]
    return [f"{name}[{','.join(map(str, index))}]" for index in itertools.product(*axes)]
