"""The figures that a lesson's text may quote as `{name}` or `{name:argument}`. They are looked up, never evaluated."""

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mcmc_tui.diagnostics import Analysis
from mcmc_tui.diagnostics.compare import Score, exact_mean, score
from mcmc_tui.diagnostics.rounding import rhat_text
from mcmc_tui.diagnostics.scan import Scan
from mcmc_tui.errors import InputError, unknown_name
from mcmc_tui.plots.ticks import brief
from mcmc_tui.trace import Trace

_QUOTED = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
UNKNOWN = "…"


class Evidence(NamedTuple):
    trace: Trace
    analysis: Analysis
    scan: Scan | None = None

    def score(self, parameter: str | None = None) -> Score:
        return score(self.trace, self.analysis.summary, parameter)

    def summarised(self, column: str, parameter: str) -> float:
        return float(getattr(self.analysis.summary, column)[self.trace.columns[parameter]])

    def swept(self, figure: str, label: str) -> float:
        points = self.scan.points if self.scan else []
        return next((point.median(figure) for point in points if point.label == label), math.nan)


def _longest_stay(evidence: Evidence) -> float:
    stays = [0]
    for chain in evidence.trace.chains:
        draws = chain.values[chain.warmup :]
        moves = np.flatnonzero((draws[1:] != draws[:-1]).any(axis=1))
        stays.append(np.diff(moves, prepend=-1, append=len(draws) - 1).max())
    return float(max(stays))


def _share_missed(evidence: Evidence, parameter: str) -> float:
    exact = evidence.trace.exact(parameter)
    return float(exact.cdf(evidence.summarised("minimum", parameter))) if exact else math.nan


OF_THE_RUN: dict[str, Callable[[Evidence], float | None]] = {
    "draws": lambda run: run.score().draws,
    "acceptance": lambda run: run.score().acceptance,
    "step_size": lambda run: run.score().step_size,
    "divergences": lambda run: run.score().divergences,
    "rhat": lambda run: run.score().rhat,
    "ess": lambda run: run.score().ess,
    "efficiency": lambda run: 1000 * run.score().ess_per_evaluation,
    "longest_stay": _longest_stay,
    "problems": lambda run: sum(finding.is_problem for finding in run.analysis.findings),
}
OF_A_PARAMETER: dict[str, Callable[[Evidence, str], float]] = {
    "mean": lambda run, name: run.summarised("mean", name),
    "sd": lambda run, name: run.summarised("sd", name),
    "min": lambda run, name: run.summarised("minimum", name),
    "mcse": lambda run, name: run.summarised("mcse_mean", name),
    "ess": lambda run, name: run.summarised("ess_bulk", name),
    "rhat": lambda run, name: run.summarised("rhat", name),
    "exact": lambda run, name: exact_mean(run.trace, name),
    "error": lambda run, name: abs(run.score(name).error),
    "missed": _share_missed,
}
OF_A_SWEPT_VALUE: dict[str, Callable[[Evidence, str], float]] = {
    "sweep_divergences": lambda run, label: run.swept("divergences", label),
    "sweep_step_size": lambda run, label: run.swept("step_size", label),
}
_COUNTS = ("draws", "divergences", "ess", "longest_stay", "problems", "sweep_divergences")


class Figure(NamedTuple):
    name: str
    argument: str = ""

    @classmethod
    def parse(cls, text: str) -> Figure:
        name, _, argument = (part.strip() for part in text.partition(":"))
        known = {**OF_THE_RUN, **OF_A_PARAMETER, **OF_A_SWEPT_VALUE}
        if name not in known:
            raise InputError(f"{unknown_name('figure', name, known)} For a plain brace, write two.")
        if name not in (OF_A_PARAMETER | OF_A_SWEPT_VALUE if argument else OF_THE_RUN):
            need = "a parameter" if name in OF_A_PARAMETER else "a swept value"
            raise InputError(f"The figure {name} takes {'nothing' if argument else need} after a colon.")
        return cls(name, argument)

    def value(self, evidence: Evidence | None) -> float:
        """NaN if there is none yet, or if the run has no such parameter."""
        if evidence and evidence.analysis.summary.size:
            with suppress(KeyError), np.errstate(all="ignore"):
                if self.argument:
                    return (OF_A_PARAMETER | OF_A_SWEPT_VALUE)[self.name](evidence, self.argument)
                found = OF_THE_RUN[self.name](evidence)
                return math.nan if found is None else found
        return math.nan

    def written(self, value: float) -> str:
        if math.isnan(value):
            return UNKNOWN
        if self.name in ("acceptance", "missed"):
            return f"{value:.1%}" if value < 0.1 else f"{value:.0%}"
        if self.name in _COUNTS:
            return f"{value:,.0f}"
        return rhat_text(value) if self.name == "rhat" else brief(value, 3 if self.name in ("mean", "exact") else 2)

    def __str__(self) -> str:
        return f"{self.name} of {self.argument}" if self.argument else self.name


def quoted(text: str) -> list[Figure]:
    return [Figure.parse(match[1]) for match in _QUOTED.finditer(text) if match[1] is not None]


def filled(text: str, evidence: Evidence | None) -> list[tuple[str, bool]]:
    """The text in parts, each with whether it is a figure."""
    parts, start = [], 0
    for match in _QUOTED.finditer(text):
        figure = None if match[1] is None else Figure.parse(match[1])
        written = figure.written(figure.value(evidence)) if figure else match[0][0]
        parts += [(text[start : match.start()], False), (written, bool(figure))]
        start = match.end()
    return [*parts, (text[start:], False)]


def exceptions(expected: Mapping[Figure, tuple[float, float]], evidence: Evidence) -> list[str]:
    """Each figure that is known and is not as the text takes for granted, in words."""
    values = {figure: figure.value(evidence) for figure in expected}
    return [
        f"{figure} is {figure.written(values[figure])}"
        for figure, (low, high) in expected.items()
        if values[figure] < low or values[figure] > high
    ]
