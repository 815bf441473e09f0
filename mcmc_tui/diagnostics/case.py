"""Case: a run under examination, as every check sees it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from mcmc_tui.diagnostics import blocks
from mcmc_tui.diagnostics.finding import Finding
from mcmc_tui.diagnostics.summary import Summary
from mcmc_tui.marginal import Floats
from mcmc_tui.trace import Trace

# Fewer draws a chain than this say too little for most checks to judge a run that is still growing.
_YOUNG = 100
_MOST_NAMED = 20


@dataclass
class Case:
    trace: Trace
    summary: Summary
    growing: bool
    findings: list[Finding]  # by the checks so far

    @property
    def young(self) -> bool:
        return self.growing and self.summary.draws < _YOUNG

    @cached_property
    def chains(self) -> list[Floats]:
        """The draws behind the Summary, as draw x parameter for each chain."""
        return blocks.kept_draws(self.trace, self.summary.chains, self.summary.draws)

    @cached_property
    def transitions(self) -> int:
        """Kept draws of all chains, each at its own length."""
        return sum(chain.draws for chain in self.trace.chains)

    def names(self, columns: Iterable[int]) -> tuple[str, ...]:
        """Of the first few of `columns`."""
        return tuple(self.trace.names[column] for column, _ in zip(columns, range(_MOST_NAMED), strict=False))

    def found(self, *codes: str) -> Finding | None:
        """The first problem so far that has one of `codes`."""
        return next((finding for finding in self.findings if finding.is_problem and finding.code in codes), None)
