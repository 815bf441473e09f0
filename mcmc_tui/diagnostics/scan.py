"""Scan: the results of a sweep, value by value, and what they mean."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mcmc_tui.diagnostics.analysis import analyse
from mcmc_tui.diagnostics.compare import Score, exact_mean, score
from mcmc_tui.marginal import Floats
from mcmc_tui.settings import Value, shown
from mcmc_tui.trace import Trace

_MOST_ESTIMATES = 200


class Estimate(NamedTuple):
    mean: float
    mcse: float
    exact: float


_UNKNOWN = Estimate(math.nan, math.nan, math.nan)


@dataclass(frozen=True)
class Outcome:
    """All that a sweep keeps of one run, small enough to send from any worker."""

    score: Score  # for the parameter that its findings point at
    estimates: dict[str, Estimate]
    problems: tuple[str, ...]  # their codes

    def score_for(self, parameter: str | None) -> Score:
        return replace(self.score, parameter=parameter, **self.estimates.get(parameter or "", _UNKNOWN)._asdict())


def outcome_of(trace: Trace) -> Outcome:
    summary, findings = analyse(trace, growing=False)
    problems = [finding for finding in findings if finding.is_problem]
    telling = [finding.parameters[0] for finding in findings if finding.code == "divergences" and finding.parameters]
    scored = score(trace, summary, *telling)
    columns = {name: trace.columns[name] for name in [*trace.names[:_MOST_ESTIMATES], scored.parameter] if name}
    estimates = {
        name: Estimate(float(summary.mean[column]), float(summary.mcse_mean[column]), exact_mean(trace, name))
        for name, column in columns.items()
    }
    return Outcome(scored, estimates, tuple(finding.code for finding in problems))


@dataclass(frozen=True)
class Point:
    """The finished repeats at one value."""

    value: Value
    scores: Sequence[Score]
    problems: Sequence[tuple[str, ...]]  # of each repeat
    errors: Sequence[str]  # of the repeats that failed

    @property
    def label(self) -> str:
        return shown(self.value)

    def figures(self, figure: str) -> Floats:
        """An attribute of Score for each repeat, NaN where it does not apply."""
        return np.array([getattr(score, figure) for score in self.scores], dtype=float)

    def median(self, figure: str) -> float:
        values = self.figures(figure)
        values = values[~np.isnan(values)]
        return float(np.median(values)) if values.size else math.nan


@dataclass(frozen=True)
class Scan:
    name: str  # of what is varied
    parameter: str | None  # whose bias is scored
    points: Sequence[Point]
    verdict: str = ""
    is_problem: bool = False
