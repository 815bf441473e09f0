"""Ledger: the Trace of a run as workers deliver it, with each chain's state always matching its rows."""

import threading
from dataclasses import replace

from mcmc_tui.engine.cache import kernel_version
from mcmc_tui.errors import InputError
from mcmc_tui.runs.spec import RunSpec, built_in_model
from mcmc_tui.runs.task import Delivery, Outline
from mcmc_tui.samplers.chain import Block
from mcmc_tui.samplers.state import State
from mcmc_tui.trace import ChainTrace, RunInfo, Trace

_LANDMARK_BYTES = 8_000_000  # for each chain


class Ledger:
    def __init__(self, spec: RunSpec, earlier: Trace | None = None) -> None:
        self._lock = threading.Lock()
        self._trace = earlier or Trace([], chains=spec.chains, info=RunInfo(sampling_seconds=0.0))
        self._busy: list[tuple[float, float]] = []  # recent stretches of sampling, apart and in order
        self.chains = self._trace.chains
        self.describe(spec)
        if spec.is_built_in:
            self._trace.info.exact = built_in_model(spec.target, spec.settings).exact

    @property
    def seconds(self) -> float:
        return self._trace.info.sampling_seconds or 0.0

    def describe(self, spec: RunSpec, until_ess: float | None = None) -> None:
        self._spec = spec
        self._trace.info = replace(
            self._trace.info,
            title=spec.target.name,
            software="mcmc-tui",
            sampler=spec.sampler,
            seed=spec.seed,
            thin=spec.thin,
            planned_warmup=spec.warmup,
            planned_draws=spec.draws,
            settings=dict(spec.settings),
            spec=spec.as_json() | {"kernel_version": kernel_version(), "until_ess": until_ess},
        )

    def remark(self, *notes: str) -> None:
        self._trace.info.notes = list(dict.fromkeys([*self._trace.info.notes, *notes]))

    def snapshot(self, rows: int | None = None) -> Trace:
        """Of all that has been delivered, or of the first `rows` of each chain."""
        with self._lock:
            trace = self._trace.snapshot(rows)
        trace.info.complete = trace.draws >= self._spec.draws
        return trace

    def enter(self, index: int, delivery: Delivery, arrived: float) -> None:
        with self._lock:
            if delivery.outline:
                self._open(delivery.outline)
            chain = self.chains[index]
            chain.reserve(self._spec.rows)
            for block in delivery.blocks:
                _append(chain, block)
            if chain.state and any(block.failures for block in delivery.blocks):
                chain.landmarks = _thinned([*chain.landmarks, chain.state])
            chain.state, chain.tuning = delivery.state or chain.state, delivery.tuning
            self._count_time(arrived - delivery.seconds, arrived)

    def _open(self, outline: Outline) -> None:
        if not self._trace.names:
            self._spec.require_memory(len(outline.names))
            self._trace = Trace(outline.names, outline.statistics, self._spec.chains, self._trace.info)
            self.chains = self._trace.chains
        elif (self._trace.names, self._trace.statistic_names) != (outline.names, outline.statistics):
            raise InputError("The model does not give the parameters that this run holds.", "model")
        self.remark(*outline.notes)

    def _count_time(self, start: float, end: float) -> None:
        """Wall time in which any chain was sampling: not compiling, not paused, and not counted twice."""
        overlapping = [span for span in self._busy if span[0] <= end and span[1] >= start]
        merged = min([start, *(span[0] for span in overlapping)]), max([end, *(span[1] for span in overlapping)])
        added = merged[1] - merged[0] - sum(last - first for first, last in overlapping)
        self._busy = sorted([*(span for span in self._busy if span not in overlapping), merged])[-64:]
        self._trace.info.sampling_seconds = self.seconds + added


def _append(chain: ChainTrace, block: Block) -> None:
    known = chain.rows - block.first_row  # after a fault, a chain has rows beyond its state
    values = block.values[known:]
    chain.append(values, block.statistics[known:], warmup=len(values) if block.is_warmup else 0)
    if block.failures:
        chain.failures = chain.failures | block.failures  # a new dict, as snapshots share the old one


def _thinned(landmarks: list[State]) -> list[State]:
    size = sum(array.nbytes for array in landmarks[-1].values()) + 2000
    return landmarks[1::2] if len(landmarks) * size > _LANDMARK_BYTES else landmarks
