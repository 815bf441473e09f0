"""What Compare's table and a sweep say of one run: its cost, its efficiency and its error."""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_tui.diagnostics.summary import Summary
from mcmc_tui.marginal import Floats
from mcmc_tui.trace import Trace


@dataclass(frozen=True)
class Score:
    """NaN or None where a figure does not apply. Costs include warmup, and ESS is the least bulk ESS."""

    draws: int  # of all chains
    divergences: int | None
    step_size: float
    acceptance: float
    rhat: float  # the largest
    ess: float
    ess_per_second: float
    ess_per_gradient: float
    ess_per_evaluation: float  # of the density, with or without its gradient
    parameter: str | None  # that the rest describe
    mean: float = math.nan
    mcse: float = math.nan
    exact: float = math.nan

    @property
    def bias(self) -> float:
        return self.mean - self.exact

    @property
    def error(self) -> float:
        """Of the mean against the exact one, in MCSE units."""
        return self.bias / self.mcse if self.mcse > 0 else math.nan


def score(trace: Trace, summary: Summary, parameter: str | None = None) -> Score:
    """With no `parameter`, the error is that of the one with the least ESS."""
    defined = summary.defined
    ess = float(summary.ess_bulk[defined].min()) if defined.size else math.nan
    if parameter is None and defined.size:
        parameter = summary.names[defined[summary.ess_bulk[defined].argmin()]]
    gradients = trace.total("n_steps", warmup=True)
    return Score(
        sum(chain.draws for chain in trace.chains),
        trace.total("diverging"),
        mean_statistic(trace, "step_size"),
        mean_statistic(trace, "acceptance_rate"),
        float(np.fmax.reduce(summary.rhat, initial=np.nan)),
        ess,
        ess / (trace.info.sampling_seconds or math.nan),
        ess / (gradients or math.nan),
        ess / (gradients or trace.total("n_evaluations", warmup=True) or math.nan),
        parameter,
        *_estimate(trace, summary, parameter),
    )


def mean_statistic(trace: Trace, name: str) -> float:
    """Over the kept draws of all chains. NaN if the sampler does not report it."""
    values: Floats = np.concatenate([np.empty(0), *(trace.statistic(name) or [])])
    values = values[np.isfinite(values)]
    return float(values.mean()) if values.size else math.nan


def exact_mean(trace: Trace, parameter: str) -> float:
    marginal = trace.exact(parameter)
    return marginal.mean if marginal else math.nan


def _estimate(trace: Trace, summary: Summary, parameter: str | None) -> tuple[float, ...]:
    if parameter not in trace.columns:
        return ()
    column = trace.columns[parameter]
    return float(summary.mean[column]), float(summary.mcse_mean[column]), exact_mean(trace, parameter)
