"""Case: a run under examination, as every check sees it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mcmc_tui.diagnostics import blocks, mixing
from mcmc_tui.diagnostics.compare import mean_statistic
from mcmc_tui.diagnostics.finding import Finding
from mcmc_tui.diagnostics.ranks import Indices
from mcmc_tui.diagnostics.summary import Summary
from mcmc_tui.marginal import Floats
from mcmc_tui.trace import RunInfo, Trace

USUAL_DRAWS = 1000
# Fewer draws a chain than this say too little for most checks to judge a run that is still growing.
_YOUNG = 100
_MOST_NAMED = 20
# What may lie behind poor mixing, likeliest first.
CAUSES = {
    "acceptance": "the acceptance rate",
    "divergences": "the divergences",
    "stuck-chain": "the odd chain",
    "swaps": "the swaps",
    "correlation": "the correlation",
    "tree-depth": "the tree depth",
    "bfmi": "the E-BFMI",
}


@dataclass
class Case:
    trace: Trace
    summary: Summary
    growing: bool
    findings: list[Finding] = field(default_factory=list)  # by the checks so far

    @property
    def info(self) -> RunInfo:
        return self.trace.info

    @property
    def young(self) -> bool:
        return self.growing and self.summary.draws < _YOUNG

    @property
    def share(self) -> float:
        """How much of the run the Summary rests on."""
        planned = self.info.planned_draws or USUAL_DRAWS
        return min(1.0, self.summary.draws / planned) if self.growing else 1.0

    @property
    def uses_gradients(self) -> bool:
        return not {"n_steps", "diverging", "tree_depth"}.isdisjoint(self.trace.statistic_names)

    @cached_property
    def chains(self) -> list[Floats]:
        """The draws behind the Summary, as draw x parameter for each chain."""
        return blocks.kept_draws(self.trace, self.summary.chains, self.summary.draws)

    @cached_property
    def transitions(self) -> int:
        """Kept draws of all chains, each at its own length."""
        return sum(chain.draws for chain in self.trace.chains)

    @cached_property
    def high_rhat(self) -> mixing.Excess:
        return mixing.high_rhat(self.summary, self.chains, self.share)

    @cached_property
    def low_ess(self) -> mixing.Excess:
        return mixing.low_ess(self.summary, self.share)

    @property
    def mixes_badly(self) -> bool:
        return not self.young and bool(self.summary.defined.size) and (self.low_ess.is_real or self.high_rhat.is_real)

    def mean(self, statistic: str) -> float:
        return mean_statistic(self.trace, statistic)

    def thinned(self, most: int) -> slice:
        """The draws to take from each of `chains` so that all together are about `most` at most."""
        return np.s_[:: max(1, min(self.summary.draws // 4, -(-self.summary.size // most)))]

    def names(self, columns: Iterable[int]) -> tuple[str, ...]:
        """Of the first few of `columns`."""
        return tuple(self.trace.names[column] for column, _ in zip(columns, range(_MOST_NAMED), strict=False))

    def chain_indices(self, places: Sequence[int] | Indices) -> list[int]:
        """The Trace's indices for places in `chains`."""
        return [self.summary.chains[place] for place in places]

    def cause(self) -> Finding | None:
        """The finding so far that best explains poor mixing."""
        causes = (cause for cause in map(self.found, CAUSES) if cause and not cause.is_incidental)
        return next((cause for cause in causes if cause.is_problem or cause.code == "correlation"), None)

    def found(self, *codes: str) -> Finding | None:
        """The finding so far that has the first of `codes` to have one."""
        return next((finding for code in codes for finding in self.findings if finding.code == code), None)
