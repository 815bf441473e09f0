"""The numbers behind the Mixing and Sampler plots.

Each function takes one quantity as a list of chains, as `Trace.parameter` and `Trace.statistic` give it.
Chains may be empty, differ in length or hold NaN: what cannot be computed is NaN or empty, never an error.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mcmc_tui.diagnostics.autocovariance import autocovariance
from mcmc_tui.diagnostics.blocks import unit_of
from mcmc_tui.diagnostics.convergence import FEWEST_DRAWS, ess, ess_tail, split
from mcmc_tui.diagnostics.ranks import Indices, normal_scores
from mcmc_tui.marginal import Floats

BFMI_LIMIT = 0.3


class EssGrowth(NamedTuple):
    draws: Indices  # a chain
    bulk: Floats
    tail: Floats


class Running(NamedTuple):
    draws: Indices  # a chain
    estimate: Floats
    mcse: Floats


def autocorrelation(chains: Sequence[Floats], lags: int) -> Floats:
    """Chain x lag, for lags 0 to `lags`."""
    result = np.full((len(chains), lags + 1), np.nan)
    for row, chain in zip(result, chains, strict=True):
        draws, _ = _aligned([chain])
        if draws.size and np.ptp(draws) > 0:
            covariance = autocovariance(draws[None], min(lags + 1, len(chain)))[0]
            row[: len(covariance)] = covariance / covariance[0]
    return result


def rank_histograms(chains: Sequence[Floats], bins: int) -> Floats:
    """Chain x bin: how often a chain's draws rank in each bin, relative to an even share (1 is ideal).

    Tied draws are spread over all the ranks that they share, so a discrete parameter that mixes is flat too.
    """
    ordered = [np.sort(chain[np.isfinite(chain)]) for chain in chains]
    pooled = np.sort(np.concatenate([np.empty(0), *ordered]))
    result = np.full((len(chains), bins), np.nan)
    if not pooled.size:
        return result
    edges = np.linspace(0, pooled.size, bins + 1)
    cuts = pooled[np.minimum(edges.astype(int), pooled.size - 1)]
    below, through = pooled.searchsorted(cuts), pooled.searchsorted(cuts, "right")
    share = (edges - below) / (through - below)
    for row, chain in zip(result, ordered, strict=True):
        if chain.size:
            counts = (1 - share) * chain.searchsorted(cuts) + share * chain.searchsorted(cuts, "right")
            row[:] = np.diff(counts) * bins / chain.size
    return result


def ess_growth(chains: Sequence[Floats], points: int = 12) -> EssGrowth:
    """Bulk and tail ESS of ever longer beginnings of the chains. It grows in a straight line if they mix."""
    draws, _ = _aligned(chains)
    if not draws.size or np.ptp(draws) == 0:
        return EssGrowth(np.empty(0, dtype=np.intp), np.empty(0), np.empty(0))
    lengths = _lengths(draws.shape[1], points)
    # Ranking once, over all draws, costs a fraction of ranking each beginning and gives the same last point.
    halves = split(draws[None])
    scores = normal_scores(halves)[0].reshape(1, len(draws), -1)
    low, high = np.quantile(draws, [[0.05], [0.95]])
    bulk = [ess(split(scores[:, :, :length]))[0] for length in lengths]
    tail = [ess_tail(split(draws[None, :, :length]), low, high)[0] for length in lengths]
    return EssGrowth(lengths, np.array(bulk), np.array(tail))


def running_mean(chains: Sequence[Floats], points: int = 200) -> Running:
    """The mean of all chains' first n draws. The MCSE takes its autocorrelation from the whole run."""
    draws, unit = _aligned(chains)
    lengths, mean, mcse = _running(draws, points)
    return Running(lengths, mean * unit, mcse * unit)


def running_variance(chains: Sequence[Floats], points: int = 200) -> Running:
    """As `running_mean`, for the variance."""
    draws, unit = _aligned(chains)
    centred = draws - draws.mean() if draws.size else draws
    lengths, square, mcse = _running(centred**2, points)
    size = lengths * len(draws)
    variance = np.maximum(square - _prefix_means(centred, lengths) ** 2, 0) * size / (size - 1)
    with np.errstate(over="ignore"):
        return Running(lengths, variance * unit * unit, mcse * unit * unit)


def bfmi(energy: Sequence[Floats]) -> Floats:
    """E-BFMI by chain (Betancourt 2016): the mean squared change of energy over its variance."""
    result = np.full(len(energy), np.nan)
    for index, chain in enumerate(energy):
        draws, _ = _aligned([chain[np.isfinite(chain)]])
        if draws.size and np.ptp(draws) > 0:
            result[index] = np.mean(np.diff(draws) ** 2) / draws.var(ddof=1)
    return result


def _aligned(chains: Sequence[Floats]) -> tuple[Floats, float]:
    """Chain x draw at the shortest length, in multiples of a unit, and that unit. Empty if unusable."""
    begun = [chain for chain in chains if len(chain) >= FEWEST_DRAWS]
    length = min(map(len, begun), default=0)
    draws = np.array([chain[:length] for chain in begun], dtype=float)
    if not length or not np.isfinite(largest := np.maximum(-draws.min(), draws.max())):
        return np.empty((0, 0)), 1.0
    unit = float(unit_of(largest))
    draws /= unit
    return draws, unit


def _lengths(draws: int, points: int) -> Indices:
    return np.unique(np.linspace(0, draws, points + 1)[1:].astype(np.intp).clip(FEWEST_DRAWS))


def _prefix_means(draws: Floats, lengths: Indices) -> Floats:
    return np.cumsum(draws.sum(axis=0))[lengths - 1] / (lengths * len(draws))


def _running(draws: Floats, points: int) -> Running:
    if not draws.size:
        return Running(np.empty(0, dtype=np.intp), np.empty(0), np.empty(0))
    lengths = _lengths(draws.shape[1], points)
    mcse = draws.std(ddof=1) / np.sqrt(ess(split(draws[None]))[0] * lengths / draws.shape[1])
    return Running(lengths, _prefix_means(draws, lengths), mcse)
