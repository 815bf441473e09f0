"""Summary: each parameter's estimates, their Monte Carlo errors, and how well its chains mixed."""

from collections.abc import Sequence

import numpy as np

from mcmc_tui.blas import one_thread
from mcmc_tui.diagnostics import blocks, convergence, ranks, tails
from mcmc_tui.diagnostics.convergence import FEWEST_DRAWS, ess, split
from mcmc_tui.diagnostics.ranks import Indices
from mcmc_tui.marginal import Floats
from mcmc_tui.trace import Trace

PROBABILITIES = (0.025, 0.1, 0.5, 0.9, 0.975)
RHAT_LIMIT = 1.01
ESS_A_CHAIN = 100

# Why a parameter has no diagnostics.
TOO_FEW = "too few draws"
CONSTANT = "constant"
NOT_FINITE = "NaN or inf"


class Summary:
    """Arrays over parameters, with NaN for what is undefined. It rests on the first `draws` of each of `chains`."""

    def __init__(self, names: list[str], chains: tuple[int, ...], draws: int, dependent_chains: bool = False) -> None:
        def unknown(*shape: int) -> Floats:
            return np.full((len(names), *shape), np.nan)

        self.names = names
        self.chains = chains
        self.draws = draws
        self.dependent_chains = dependent_chains
        self.undefined = [TOO_FEW if draws < FEWEST_DRAWS else ""] * len(names)
        self.mean, self.sd = unknown(), unknown()
        self.mcse_mean, self.mcse_sd = unknown(), unknown()
        self.minimum, self.maximum = unknown(), unknown()
        self.quantiles = {probability: unknown() for probability in PROBABILITIES}
        self.ess_bulk, self.ess_tail = unknown(), unknown()
        self.rhat = unknown()  # never for dependent chains; infinite for chains stuck apart
        self.autocorrelation_time = unknown()  # for dependent chains only
        self.pareto_k = unknown()
        self.chain_mean, self.chain_sd = unknown(len(chains)), unknown(len(chains))

    @property
    def size(self) -> int:
        """Draws of all chains together."""
        return len(self.chains) * self.draws

    @property
    def ess(self) -> Floats:
        """The lesser of bulk and tail ESS."""
        return np.fmin(self.ess_bulk, self.ess_tail)

    @property
    def ess_wanted(self) -> int:
        """The ESS below which a parameter is flagged. Walkers need half as much each: 50 autocorrelation times."""
        return len(self.chains) * (ESS_A_CHAIN // 2 if self.dependent_chains else ESS_A_CHAIN)

    @property
    def defined(self) -> Indices:
        """The parameters that have diagnostics."""
        return np.flatnonzero(~np.isnan(self.ess_bulk))

    def worst_first(self) -> Indices:
        """Indices by how far R-hat or ESS is from its limit. NaN draws come first, and constants last."""
        badness = np.fmax((self.rhat - 1) / (RHAT_LIMIT - 1), self.ess_wanted / self.ess)
        badness[[reason == NOT_FINITE for reason in self.undefined]] = np.inf
        return np.argsort(-badness, kind="stable")


@one_thread()
def summarise(trace: Trace) -> Summary:
    chains, draws = blocks.comparable_chains(trace)
    summary = Summary(trace.names, chains, draws, trace.info.dependent_chains)
    _fill(summary, blocks.kept_draws(trace, chains, draws))
    return summary


def summarise_series(chains: Sequence[Floats]) -> Summary:
    """The Summary of one quantity, from its chains."""
    return summarise(Trace.from_arrays([np.asarray(chain)[:, None] for chain in chains] or [np.empty((0, 1))]))


def _fill(summary: Summary, chains: list[Floats]) -> None:
    if not summary.size:
        return
    columns = np.arange(len(summary.names))
    for block in blocks.column_blocks(len(columns), summary.size):
        _fill_block(summary, columns[block], blocks.gather(chains, block))


def _fill_block(summary: Summary, at: Indices, draws: Floats) -> None:
    ordered = np.sort(draws.reshape(len(draws), -1), axis=1)
    low, high = ordered[:, 0], ordered[:, -1]
    finite = np.isfinite(low) & np.isfinite(high)
    constant = finite & (low == high)
    for column in at[~finite]:
        summary.undefined[column] = NOT_FINITE
    _fill_constants(summary, at[constant], low[constant])
    varying = finite & ~constant
    if not varying.all():
        at, draws, ordered = at[varying], draws[varying], ordered[varying]
    if at.size:
        summary.minimum[at], summary.maximum[at] = ordered[:, 0], ordered[:, -1]
        unit = blocks.unit_of(np.maximum(-ordered[:, 0], ordered[:, -1]))
        draws /= unit[:, None, None]
        ordered /= unit[:, None]
        for probability, values in summary.quantiles.items():
            values[at] = ranks.quantile(ordered, probability) * unit
        summary.pareto_k[at] = tails.pareto_k(ordered)
        cuts = ranks.quantile(ordered, 0.05), ranks.quantile(ordered, 0.95)
        del ordered, low, high  # in a long run of few parameters, each copy counts
        if summary.draws >= FEWEST_DRAWS:
            _fill_mixing(summary, at, draws, cuts)
        with np.errstate(over="ignore"):
            _fill_moments(summary, at, draws, unit)


def _fill_constants(summary: Summary, at: Indices, values: Floats) -> None:
    for estimate in (summary.mean, summary.minimum, summary.maximum, *summary.quantiles.values()):
        estimate[at] = values
    summary.sd[at] = 0.0 if summary.size > 1 else np.nan
    for column in at:
        summary.undefined[column] = summary.undefined[column] or CONSTANT


def _fill_mixing(summary: Summary, at: Indices, draws: Floats, cuts: tuple[Floats, Floats]) -> None:
    halves = split(draws)
    summary.ess_tail[at] = convergence.ess_tail(halves, *cuts)
    bulk, folded = ranks.normal_scores(halves)
    summary.ess_bulk[at] = ess(bulk)
    if summary.dependent_chains:
        summary.autocorrelation_time[at] = convergence.autocorrelation_time(draws)
    else:
        summary.rhat[at] = np.fmax(convergence.rhat(bulk), convergence.rhat(folded))


def _fill_moments(summary: Summary, at: Indices, draws: Floats, unit: Floats) -> None:
    """From draws in multiples of `unit`, which it overwrites."""
    summary.chain_mean[at] = draws.mean(axis=2) * unit[:, None]
    # Measured from its first draw, a chain that never moves has a spread of exactly zero.
    summary.chain_sd[at] = (draws - draws[:, :, :1]).std(axis=2) * unit[:, None]
    mean = draws.mean(axis=(1, 2))
    draws -= mean[:, None, None]
    squares = draws**2
    variance = squares.mean(axis=(1, 2))
    summary.mean[at] = mean * unit
    summary.sd[at] = np.sqrt(variance * summary.size / (summary.size - 1)) * unit
    if summary.draws >= FEWEST_DRAWS:
        summary.mcse_mean[at] = summary.sd[at] / np.sqrt(ess(split(draws)))
        summary.mcse_sd[at] = np.sqrt(squares.var(axis=(1, 2)) / ess(split(squares)) / variance / 4) * unit
